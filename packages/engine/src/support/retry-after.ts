/** The wait that a `Retry-After` header asks for, in seconds or as a date. Null when it names none. */
export function retryAfterMs(header: string | null | undefined): number | null {
  const wait = header ? [Number(header) * 1000, Date.parse(header) - Date.now()].find(Number.isFinite) : undefined;
  return wait === undefined ? null : Math.max(0, wait);
}
