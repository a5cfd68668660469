const realNow = Date.now;

/** Sets this process's clock ahead of the real one. It runs on from there at the usual speed. */
export function setClockAhead(milliseconds: number): void {
  Date.now = () => realNow() + milliseconds;
}

/** How far ahead the clock must be to show this time now. */
export function aheadFor(time: number): number {
  return time - realNow();
}
