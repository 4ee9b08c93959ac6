const fold = (text: string) => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();

/** A test for texts that hold every word of `query`, whatever the order, case and accents. */
export function matcher(query: string): (...texts: (string | null | undefined)[]) => boolean {
  const words = fold(query).split(/\s+/);
  return (...texts) => {
    const whole = fold(texts.join(' '));
    return words.every((word) => whole.includes(word));
  };
}
