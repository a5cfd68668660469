import { randomUUID } from "node:crypto";
import type { ProjectAddress, Projects } from "../api/projects.ts";
import { nextTime, requireCron } from "../autopilot/cron.ts";
import { readDigest } from "../autopilot/digest.ts";
import { loadRoster, requireSoundAgents } from "../autopilot/roster.ts";
import { describeEvent } from "../core/autopilot/describe.ts";
import type { ProjectState } from "../core/autopilot/state.ts";
import { summaryOf, viewOf } from "../core/autopilot/view.ts";
import {
  type AutopilotSettings,
  DEFAULT_AUTOPILOT,
  Problem,
  type ProjectEventBody,
  type ProjectForm,
  ProjectView,
  Role,
  type User,
  WHOLE_PROJECT,
} from "../protocol/index.ts";
import { BAD_PATTERN, isSoundPattern } from "../support/gitignore.ts";
import { createBacklog, noSuchPart } from "./backlog.ts";
import { type Installation, requireTrust } from "./installation.ts";
import { chooseModel, requirePrice } from "./model-choice.ts";
import { randomName } from "./names.ts";
import { haltJobs, ownProject, ownRow, steerProject } from "./own-project.ts";
import { releaseBranch, startBranch } from "./project-branch.ts";

const MOST_PROJECTS = 50;
const DAY_MS = 24 * 3600_000;
/** A day's worth at one a minute. */
const RATED_TICKS = 1440;
const by = "person";

/** What would otherwise only show at night, as a block. */
async function requireSound(installation: Installation, user: User, settings: AutopilotSettings): Promise<void> {
  const { agents, budget, report, timezone } = settings;
  requireSoundAgents(agents, "agents");
  if (report !== null) requireCron(report, timezone);
  const bad = settings.gates.paths.find((pattern) => !isSoundPattern(pattern));
  if (bad) throw new Problem("invalid_input", `gates.paths: ${bad} ${BAD_PATTERN}.`);
  const roster = await loadRoster(installation.home);
  const chats = (await installation.store.telegram.links.find({ owner: user.id }))?.chats;
  for (const role of Role.options) {
    const { model = settings.model ?? roster[role].model, daily, chat } = agents[role] ?? {};
    const cost = daily?.cost ?? budget.daily?.cost ?? budget.monthly?.cost;
    if (model !== undefined || cost !== undefined)
      requirePrice(await chooseModel(installation, user.id, { model }), cost);
    if (chat !== undefined && chats && !chats.some(({ id }) => id === chat))
      throw new Problem(
        "invalid_input",
        `agents.${role}.chat is none of your paired chats. Add the bot to that group, and send /here there.`,
      );
  }
}

function requirePart({ items, schedules }: ProjectState, part: string): void {
  if (part !== WHOLE_PROJECT && !Role.safeParse(part).success && !items.has(part) && !schedules.has(part))
    throw noSuchPart(part);
}

export function createProjects(installation: Installation): Projects {
  const { projects } = installation.store;
  const { log, runsOf, tickMs } = installation.autopilot;

  async function view(at: ProjectAddress): Promise<ProjectView> {
    const { id, ticks, lastTickAt } = await ownRow(installation, at);
    const [project, now] = [await log.load(id), Date.now()];
    const ticksOnTime = await projects.ticks.punctuality(id, { latest: RATED_TICKS, now, tickMs });
    const schedules = [...project.schedules.values()].map((each) => ({ ...each, nextAt: nextTime(each, each.lastAt) }));
    const scene = { project, now, runs: await runsOf(project) };
    // Parsing drops what only the engine needs.
    return ProjectView.parse(
      viewOf(scene, await loadRoster(installation.home), { ticks, lastTickAt, tickMs, schedules, ticksOnTime }),
    );
  }

  async function create(
    user: User,
    { repo, branch: main, autopilot, ...settings }: ProjectForm,
    idempotencyKey: string | null,
  ): Promise<string | null> {
    if ((await projects.ids(user.id)).length >= MOST_PROJECTS)
      throw new Problem("conflict", `You have ${MOST_PROJECTS} projects, which is the most. Delete one first.`);
    await requireSound(installation, user, { ...DEFAULT_AUTOPILOT, ...settings });
    const [id, name] = [randomUUID(), randomName(2)];
    const branch = `proofloop/autopilot-${name}`;
    const { commit, ...place } = await startBranch(installation, user, { repo, main: main ?? null, branch });
    const events: ProjectEventBody[] = [
      // The defaults are written out, so that a later release's do not change a project.
      {
        type: "project_opened",
        by,
        id,
        name,
        owner: user,
        repo,
        branch,
        ...place,
        settings: { ...DEFAULT_AUTOPILOT, ...settings },
      },
      ...(commit === null ? [] : [{ type: "branch_started", by: "orchestrator", commit } as const]),
      ...(autopilot ? [] : [{ type: "paused", by, what: WHOLE_PROJECT } as const]),
    ];
    return (await log.create({ id, owner: user.id, idempotencyKey }, events)) ? id : null;
  }

  return {
    backlog: createBacklog(installation),
    view,

    async open(user, form, idempotencyKey) {
      requireTrust(user, "builder", "start a project");
      for (;;) {
        const earlier = idempotencyKey === undefined ? null : await projects.find(user.id, { idempotencyKey });
        const id = earlier?.id ?? (await create(user, form, idempotencyKey ?? null));
        if (id) return view({ user, id });
      }
    },

    list: async (user) => Promise.all((await projects.ids(user.id)).map((id) => log.load(id).then(summaryOf))),

    async configure(at, change) {
      const { settings } = await steerProject(installation, at, () => []);
      await requireSound(installation, at.user, { ...settings, ...change });
      await steerProject(installation, at, () =>
        Object.keys(change).length > 0 ? [{ type: "settings_changed", by, change }] : [],
      );
      return view(at);
    },

    async pause({ part: what, ...at }) {
      const known = await ownProject(installation, at);
      requirePart(known, what);
      const { project } = await log.change(known, ({ paused }) =>
        paused.has(what) ? [] : [{ type: "paused", by, what }],
      );
      await haltJobs(installation, project, { halt: "pause", reason: "The work is paused." });
      return view(at);
    },

    async resume({ part: what, ...at }) {
      await steerProject(installation, at, (project) => {
        requirePart(project, what);
        return project.paused.has(what) ? [{ type: "resumed", by, what }] : [];
      });
      return view(at);
    },

    async release(at, { commit }) {
      const project = await ownProject(installation, at);
      requireTrust(at.user, "shipper", "change the main branch");
      const release = await releaseBranch(installation, project, commit);
      await log.change(project, () => [{ type: "released", by, release }]);
      return release;
    },

    async close(at) {
      // Paused first, so that a tick which is under way starts nothing more.
      const { project } = await log.change(await ownProject(installation, at), () => [
        { type: "paused", by, what: WHOLE_PROJECT },
      ]);
      await haltJobs(installation, project, { halt: "refusal", reason: "Its project was deleted." });
      await projects.remove(project.id);
    },

    async document({ part, ...at }) {
      const document = (await ownProject(installation, at)).documents.get(part);
      if (!document) throw noSuchPart(part);
      return document;
    },
    ticks: async (at, query) => projects.ticks.page((await ownRow(installation, at)).id, query),
    digest: async (at, { since }) =>
      readDigest(projects, await ownProject(installation, at), since ?? Date.now() - DAY_MS),
    async log(address, query) {
      const { events, nextCursor } = await projects.search((await ownRow(installation, address)).id, query);
      const entries = events.map((event) => {
        const { seq, at, type, about = null, taskId = null } = event;
        const { topic, text } = describeEvent(event);
        return { seq, at, type, by: event.by, about, taskId, topic, text };
      });
      return { entries, nextCursor };
    },
  };
}
