import { setTimeout } from "node:timers/promises";
import { type Item, type LogEntry, LogPage, ProjectView } from "@proofloop/engine/protocol";
import { temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { onTestFinished } from "vitest";
import { type Agents, type Cast, calls, submitWork, write } from "./agents.ts";
import type { Client } from "./client.ts";
import { SUM } from "./sum.ts";

/** A tick that a kill has cut off holds its project for a lease. */
export const FAST_TICK = { PROOFLOOP_TICK_MS: "300", PROOFLOOP_LEASE_SECONDS: "8" };
const POLL_MS = 250;
const PATIENCE_MS = 100_000;

/** A project as an outside program sees it. */
export interface Piloted {
  id: string;
  repo: string;
  branch: string;
  /** `line` is a method and what follows the project's own path, as in `POST /pause`. */
  call: Client["call"];
  view(): Promise<ProjectView>;
  /** The oldest first. */
  log(query?: string): Promise<LogEntry[]>;
  /** Gives the item's id. */
  add(item: object): Promise<string>;
  /** Gives the first thing that `find` gives. Failing that, it throws with the project's log. */
  until<Found>(find: (view: ProjectView) => Found | undefined | false): Promise<Found>;
  reaches(item: string, status: Item["status"]): Promise<Item>;
}

export async function openProject(client: Client, form: { repo?: string } & Record<string, unknown>): Promise<Piloted> {
  const repo = form.repo ?? temporaryRepository(SUM);
  const opened = await client.call("POST /projects", { autopilot: true, ...form, repo });
  if (opened.httpStatus !== 201) throw new Error(JSON.stringify(opened));
  const { id, branch } = ProjectView.parse(opened);
  const call: Client["call"] = (line, body) => client.call(line.replace(/ |$/, ` /projects/${id}`), body);
  const view = async (): Promise<ProjectView> => ProjectView.parse(await call("GET"));
  const log: Piloted["log"] = async (query = "") =>
    LogPage.parse(await call(`GET /log?limit=200&${query}`)).entries.reverse();
  const until: Piloted["until"] = async (find) => {
    for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline; await setTimeout(POLL_MS)) {
      const found = find(await view());
      if (found) return found;
    }
    throw new Error(`It never came to ${find}:\n${(await log()).map(({ text }) => text).join("\n")}`);
  };
  return {
    ...{ id, repo, branch, call, view, log, until },
    add: async (item) => String((await call("POST /items", item)).id),
    reaches: (item, status) => until(({ items }) => items.find((each) => each.id === item && each.status === status)),
  };
}

/** For the current test alone, so that it does not tick on beside the next. */
export async function testProject(client: Client, form: Parameters<typeof openProject>[1] = {}): Promise<Piloted> {
  const project = await openProject(client, form);
  onTestFinished(async () => void (await project.call("DELETE").catch(() => {})));
  return project;
}

/** An item whose agent writes one file, and whose check looks for it. */
export function fileItem(agents: Agents, path: string, cast: Cast = {}): Record<string, unknown> {
  const { task } = agents.cast({ executor: [calls(write(path, "done\n")), submitWork()], ...cast }, "Write it.");
  return { title: `Add ${path}`, description: task, checks: [`grep -q done ${path}`] };
}
