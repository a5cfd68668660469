import { digested, openDigest } from "../core/autopilot/digest.ts";
import type { ProjectState } from "../core/autopilot/state.ts";
import type { Projects } from "../ports/projects.ts";
import type { Digest } from "../protocol/index.ts";
import type { Beat } from "./beat.ts";
import { nextTime } from "./cron.ts";

export async function readDigest(projects: Projects, project: ProjectState, since: number): Promise<Digest> {
  let digest = openDigest(project, since);
  for (let [after, more] = [0, true]; more; ) {
    const page = await projects.read(project.id, after, since);
    digest = page.events.reduce((sum, event) => digested(project, sum, event), digest);
    const last = page.events.at(-1);
    [after, more, digest.until] = [last?.seq ?? after, page.more, last?.at ?? digest.until];
  }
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
