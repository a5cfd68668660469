import type { Candidate } from "./candidates.ts";
import { type Reading, readResults, testsFail } from "./reading.ts";
import type { Results, Rig } from "./rig.ts";

/** Without a hunk, a check may take this many times as long as with it, and this much more, before it counts as hung. */
const SLOWDOWN = 3;
const GRACE_MS = 5000;

/** Of two failures, only what both show is held to the hunk's credit. */
function agreed(first: Reading, second: Reading): Reading {
  const tests = first.tests.filter((name) => second.tests.includes(name));
  if (tests.length > 0) return { ...second, tests, message: testsFail(tests.length) };
  if (first.outcome === second.outcome && first.tests.length + second.tests.length === 0) return second;
  const then = second.outcome === "unnoticed" ? "passed" : "failed in another way";
  return {
    ...first,
    outcome: "flaky",
    message: `Without this hunk the checks failed, and then ${then} on the same code.`,
  };
}

/**
 * Tries hunks in one workspace for as long as that can be trusted. What earlier runs leave behind can mislead both ways,
 * so a failure must go away when the hunk comes back, and a pass must hold in a workspace that never had the hunk.
 */
export class Examiner {
  private isReusable = true;
  /** Files whose edits are known to reach the tests in the reused workspace, and not only a copy that was built once. */
  private readonly live = new Set<string>();
  private readonly limitsMs: number[];

  /** `control` is a passing run of the whole change in `reused`. */
  constructor(
    private readonly rigs: Record<"reused" | "spare", Rig>,
    private readonly control: Results,
  ) {
    this.limitsMs = control.checks.map(({ result }) => result.durationMs * SLOWDOWN + GRACE_MS);
  }

  async examine(candidate: Candidate): Promise<Reading> {
    const { path, whole } = candidate.subject;
    if (this.isReusable) {
      const reading = await this.tryIn("reused", candidate);
      if (reading?.outcome === "defended") this.live.add(path);
      if (reading && (reading.outcome !== "unnoticed" || (this.live.has(path) && !whole))) return reading;
      if (!reading) await this.stopReusing();
    }
    const reading = await this.tryIn("spare", candidate);
    if (reading?.outcome === "defended") await this.stopReusing();
    const message = "The checks failed without this hunk, but then with it too, so the failure shows nothing.";
    return reading ?? { outcome: "flaky", message, tests: [], output: "" };
  }

  private async stopReusing(): Promise<void> {
    this.isReusable = false;
    await this.rigs.reused.close();
  }

  /** Null when the checks fail with the hunk back in place too. */
  private async tryIn(rig: "reused" | "spare", candidate: Candidate): Promise<Reading | null> {
    const read = async (without: Candidate | null): Promise<Reading> => {
      const results = await this.rigs[rig].run(without, this.limitsMs);
      if (rig === "spare") await this.rigs.spare.close();
      return readResults(results, this.control);
    };
    const first = await read(candidate);
    if (first.outcome === "unnoticed") return first;
    const reading = agreed(first, await read(candidate));
    if (reading.outcome === "flaky") return reading;
    return (await read(null)).outcome === "unnoticed" ? reading : null;
  }
}
