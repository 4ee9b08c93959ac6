/** macOS and Windows record start times on the wall clock, so those stay valid after a reboot. */
export const wallClock = {
  getTime: () => Date.now() / 1000,
  getClockId: () => 'epoch',
};
