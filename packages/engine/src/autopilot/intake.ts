import { isOver, nextId, type ProjectState } from "../core/autopilot/state.ts";
import {
  MAX_DESCRIPTION_CHARACTERS,
  MAX_TITLE_CHARACTERS,
  type NewItem,
  Problem,
  type ProjectEventBody,
  startOf,
} from "../protocol/index.ts";
import type { Beat } from "./beat.ts";
import { nextTime } from "./cron.ts";

export const MOST_OPEN_ITEMS = 500;

export function roomForItems({ items }: ProjectState): number {
  return MOST_OPEN_ITEMS - [...items.values()].filter(({ status }) => status !== "completed").length;
}

function itemAdded(
  item: Pick<NewItem, "id" | "title" | "description" | "source" | "ref"> & Partial<NewItem>,
): ProjectEventBody {
  const whole = { priority: 0, dependsOn: [], checks: [], requirements: [], ...item };
  return { type: "item_added", by: "orchestrator", about: item.id, item: whole };
}

/** However many of its times have passed, a schedule adds one item, and none while its last is still open. */
export async function fireSchedules(beat: Beat): Promise<void> {
  for (const about of beat.project.schedules.keys()) {
    await beat.recordFor((project) => {
      const schedule = project.schedules.get(about);
      const dueAt = schedule && !project.paused.has(about) ? nextTime(schedule, schedule.lastAt) : null;
      if (!schedule || dueAt === null || dueAt > beat.now) return [];
      const isSkipped =
        roomForItems(project) <= 0 || [...project.items.values()].some((item) => item.ref === about && !isOver(item));
      const fired = { type: "schedule_fired", by: "orchestrator", about, isSkipped } as const;
      return isSkipped
        ? [fired]
        : [fired, itemAdded({ ...schedule, id: nextId(project, "item"), source: "schedule", ref: about })];
    });
  }
}

/** Each issue is taken once, so one whose item was removed does not come back. */
export async function importIssues(beat: Beat): Promise<void> {
  const { github } = beat.installation;
  const { settings, location, owner } = beat.project;
  if (settings.issueLabel === null) return;
  const repository = github.repositoryAt(location);
  if (!repository)
    throw new Problem(
      "invalid_input",
      "The repository is not on GitHub. Take issueLabel out of the project's settings.",
    );
  const token = (await github.tokenOf(owner.id))?.token ?? null;
  const issues = await github.issues(token, { repository, label: settings.issueLabel }, beat.signal);
  await beat.recordFor((project) =>
    [...new Map(issues.map((issue) => [issue.url, issue])).values()]
      .filter(({ url }) => !project.issues.has(url))
      .slice(0, Math.max(0, roomForItems(project)))
      .map(({ url, title, body }, place) =>
        itemAdded({
          id: nextId(project, "item", place),
          title: startOf(title, MAX_TITLE_CHARACTERS),
          description: startOf(body, MAX_DESCRIPTION_CHARACTERS),
          source: "github",
          ref: url,
        }),
      ),
  );
}
