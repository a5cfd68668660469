/** How often a list of tasks is read again while its tab is visible. */
export const LIST_REFRESH_MS = 5000;

const RETRY_MS = 3000;

/** A `refetchInterval` for what is read once, and must come by itself when the server is back. */
export function whileFailing({ state }: { state: { error: Error | null } }): number | false {
  return state.error !== null && RETRY_MS;
}
