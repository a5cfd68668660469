import { digested, openDigest } from "../core/autopilot/digest.ts";
import type { ProjectState } from "../core/autopilot/state.ts";
import type { Projects } from "../ports/projects.ts";
import type { Digest } from "../protocol/index.ts";
import { pagesAfter } from "../support/log-pages.ts";
import type { Beat } from "./beat.ts";
import { nextTime } from "./cron.ts";

export async function readDigest(projects: Projects, project: ProjectState, since: number): Promise<Digest> {
  let digest = openDigest(project, since);
  for await (const events of pagesAfter(0, (seq) => projects.read(project.id, seq, since)))
    for (const event of events) digest = { ...digested(project, digest, event), until: event.at };
  return digest;
}

export async function writeDueDigest(beat: Beat): Promise<void> {
  const { settings, lastDigestAt } = beat.project;
  const dueAt =
    settings.report === null ? null : nextTime({ cron: settings.report, timezone: settings.timezone }, lastDigestAt);
  if (dueAt === null || dueAt > beat.now) return;
  const digest = await readDigest(beat.installation.store.projects, beat.project, lastDigestAt + 1);
  await beat.record({ type: "digest_written", by: "orchestrator", digest });
}
