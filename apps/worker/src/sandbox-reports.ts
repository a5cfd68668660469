import { randomUUID } from "node:crypto";
import { hasNoSandboxConsent, type Parts, type Sandboxes, type Store, startRoutine } from "@proofloop/engine";
import { SandboxKind } from "@proofloop/engine/protocol";
import { z } from "zod";

const SETTING = "worker-sandboxes";
const PAUSE_MS = 10_000;
/** Outlasts a few reports, and a small difference between machines' clocks. */
const FRESH_MS = 60_000;

const Report = z.object({
  worker: z.string(),
  at: z.number(),
  kind: SandboxKind.nullable(),
  obstacles: z.array(z.object({ kind: SandboxKind, cause: z.string(), fix: z.string() })),
  /** Whether the owner's consent decides if it runs with no sandbox. */
  heedsConsent: z.boolean(),
});
type Report = z.infer<typeof Report>;

async function freshReports({ settings }: Store): Promise<Report[]> {
  const reports = z.array(Report).parse(JSON.parse((await settings.get(SETTING)) ?? "[]"));
  return reports.filter(({ at }) => at > Date.now() - FRESH_MS);
}

/** Tells the servers that run no task what this worker has. Of two that write at once, one waits for its next report. */
export function startSandboxReports(
  { store, sandboxes, logger }: Parts,
  { heedsConsent }: Pick<Report, "heedsConsent">,
): { stop(): Promise<void> } {
  const worker = randomUUID();
  const onFault = (error: unknown): void => logger.fault(error, "Reporting the sandbox");
  async function replaceOwn(own: Report[]): Promise<void> {
    const others = (await freshReports(store)).filter((report) => report.worker !== worker);
    await store.settings.set(SETTING, JSON.stringify([...others, ...own]));
  }
  const routine = startRoutine(
    async () => replaceOwn([{ ...(await sandboxes.status()), worker, at: Date.now(), heedsConsent }]),
    { pauseMs: PAUSE_MS, onFault },
  );
  return {
    async stop() {
      await routine.stop();
      await replaceOwn([]).catch(onFault);
    },
  };
}

/** Any worker may get a task, so the worst off speaks for all. With no report there is no kind and no obstacle. */
export async function reportedStatus(store: Store): ReturnType<Sandboxes["status"]> {
  // A change of consent counts at once, as it does for the workers' next task.
  const fallback = (await hasNoSandboxConsent(store)) ? ("none" as const) : null;
  const statuses = (await freshReports(store)).map(({ kind, obstacles, heedsConsent }) => ({
    kind: heedsConsent && (kind === null || kind === "none") ? fallback : kind,
    obstacles,
  }));
  const worst = statuses.find(({ kind }) => kind === "none") ?? statuses.find(({ kind }) => kind === null);
  return worst ?? statuses[0] ?? { kind: null, obstacles: [] };
}
