import {
  firstOf,
  Message,
  Problem,
  parseInput,
  type Task,
  TaskQuery,
  TaskRequest,
  TelegramChange,
  waitsForPerson,
} from "@proofloop/engine/protocol";
import { decision } from "./decisions.ts";
import { type Command, type Order, reply, requireText } from "./order.ts";
import type { Said } from "./said.ts";

const LISTED = 15;
const REPEATED_DECISIONS = 5;

async function openTasks({ term, user }: Order): Promise<Task[]> {
  const pages = await Promise.all(
    ["waiting", "working"].map((status) => term.engine.tasks(user, TaskQuery.parse({ status, limit: 200 }))),
  );
  return pages.flatMap(({ tasks }) => tasks);
}

function listed(tasks: Task[]): string[] {
  const lines = tasks.map(({ name, status, title }) => `${name} (${status.replace("_", " ")}): ${title}`);
  return firstOf(lines, LISTED);
}

export async function startTask(
  { term, user, link, key }: Order,
  task: string,
  mode: "plan" | "execute",
): Promise<Said[]> {
  const request = parseInput(TaskRequest, { task, mode, repo: link.repo ?? undefined }, "The task");
  const { id, name } = await term.engine.start(user, request, key);
  const place =
    link.repo === null
      ? "It has an empty workspace. /repo chooses a repository for the next."
      : `It works on ${link.repo}.`;
  return reply(`${name} has started`, `${place} Reply to steer it.`, id);
}

export async function steer({ term, user, text }: Order, taskId: string): Promise<Said[]> {
  const { name } = await term.engine.message(user, taskId, parseInput(Message, { text }, "The message"));
  return reply(`${name} has your message`, "", taskId);
}

export const taskCommands = {
  plan: (order) => startTask(order, requireText(order, "/plan Add a dark theme"), "plan"),

  async status(order) {
    const { term, user } = order;
    const [tasks, projects] = await Promise.all([openTasks(order), term.engine.projects.list(user)]);
    const ofProjects = projects.map(({ name, autopilot, counts, blocks }) => {
      const items = Object.entries(counts).map(([status, count]) => `${count} ${status.replace("_", " ")}`);
      return [
        `${name}${autopilot ? "" : " (paused)"}: ${items.join(", ") || "no items"}`,
        ...blocks.slice(0, 5).map(({ message }) => `• ${message.slice(0, 300)}`),
      ].join("\n");
    });
    const waiting = tasks.filter(({ status }) => waitsForPerson(status)).slice(0, REPEATED_DECISIONS);
    const runs = await Promise.all(waiting.map(({ id }) => term.installation.log.load(id)));
    const text = [listed(tasks).join("\n") || "No task is at work.", ...ofProjects].join("\n\n");
    return [
      ...reply("Status", text),
      ...runs.flatMap((run) => decision(run, term.settings.pages)).map((said) => ({ ...said, at: Date.now() })),
    ];
  },

  async cancel(order) {
    const { term, user, text, repliedTask } = order;
    const tasks = await openTasks(order);
    // With no name, a project's task is never the one that is meant.
    const [meant, other] = tasks.filter(({ id, name, projectId }) =>
      text ? name === text.toLowerCase() : repliedTask ? id === repliedTask : !projectId,
    );
    if (!meant || other) {
      const choice =
        tasks.length > 0 ? `Give the name of one of these:\n${listed(tasks).join("\n")}` : "No task is at work.";
      throw new Problem("invalid_input", `Nothing was cancelled. ${choice}`);
    }
    await term.engine.cancel(user, meant.id, {});
    return reply(`${meant.name} is cancelled`, "Its work is kept. Reply to take it up again.", meant.id);
  },

  async repo(order) {
    const change = parseInput(TelegramChange, { repo: requireText(order, "/repo owner/name") }, "The repository");
    await order.term.engine.telegram.configure(order.user, change);
    return reply("New tasks work on", order.text);
  },

  async verbosity({ term, user, text, link }) {
    const change = parseInput(TelegramChange, { verbosity: text.toLowerCase() || link.verbosity }, "The level");
    await term.engine.telegram.configure(user, change);
    return reply(`Verbosity is ${change.verbosity}`);
  },
} satisfies Record<string, Command>;
