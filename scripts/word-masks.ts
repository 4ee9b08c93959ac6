// Stands in for `bufferutil`, the native helper that `ws` looks for. Without one it goes byte by
// byte, and the hub, which has no optimising compiler, would stall for a second on a 20 MB upload.

export function unmask(bytes: Buffer, key: Buffer): void {
  const whole = new Int32Array(Math.ceil(bytes.length / 4));
  const copy = Buffer.from(whole.buffer, 0, bytes.length);
  copy.set(bytes);
  const [word = 0] = new Int32Array(Uint8Array.from(key).buffer);
  for (let index = whole.length - 1; index >= 0; index--) whole[index] = (whole[index] ?? 0) ^ word;
  bytes.set(copy);
}

export function mask(source: Buffer, key: Buffer, output: Buffer, at: number, length: number) {
  source.copy(output, at, 0, length);
  unmask(output.subarray(at, at + length), key);
}
