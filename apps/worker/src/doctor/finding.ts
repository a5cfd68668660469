export interface Finding {
  check: string;
  /** With `fail`, tasks can't run. */
  status: "ok" | "warn" | "fail";
  /** What was found. Unless that is ok, the cause and then the fix. */
  message: string;
}

/** The three things that one check can say. */
export function findingsOf(check: string): Record<Finding["status"], (message: string) => Finding> {
  return {
    ok: (message) => ({ check, status: "ok", message }),
    warn: (message) => ({ check, status: "warn", message }),
    fail: (message) => ({ check, status: "fail", message }),
  };
}
