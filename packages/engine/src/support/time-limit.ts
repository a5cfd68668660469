/**
 * Aborts with the signal, or as `AbortSignal.timeout` does. Node 20 collects one of those that only `AbortSignal.any`
 * holds, and the limit then never comes.
 */
export function withTimeLimit(signal: AbortSignal, ms: number): AbortSignal {
  const late = new AbortController();
  setTimeout(
    () => late.abort(new DOMException("The operation was aborted due to timeout", "TimeoutError")),
    ms,
  ).unref();
  return AbortSignal.any([signal, late.signal]);
}
