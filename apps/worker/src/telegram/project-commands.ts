import {
  IdeaForm,
  ItemForm,
  Problem,
  parseInput,
  ResearchForm,
  Role,
  type User,
  WHOLE_PROJECT,
} from "@proofloop/engine/protocol";
import { addChat } from "./chats.ts";
import { type Command, type Order, reply, requireText } from "./order.ts";
import { digestText } from "./project-news.ts";
import type { Said } from "./said.ts";

const NO_PROJECT = "You have no project. Open one on Proofloop's Autopilot page.";

async function meant({ term, user, link }: Order): Promise<{ user: User; id: string; name: string }> {
  const projects = await term.engine.projects.list(user);
  const project = projects.find(({ id }) => id === link.projectId) ?? projects[0];
  if (!project) throw new Problem("conflict", NO_PROJECT);
  return { user, id: project.id, name: project.name };
}

async function switchTo(order: Order, verb: "pause" | "resume"): Promise<Said[]> {
  const { term, user, text } = order;
  const part = text.toLowerCase() || WHOLE_PROJECT;
  const projects = text ? [await meant(order)] : await term.engine.projects.list(user);
  if (projects.length === 0) throw new Problem("conflict", `${NO_PROJECT} /cancel stops a task, and keeps its work.`);
  for (const { id } of projects) await term.engine.projects[verb]({ user, id, part });
  const names = projects.map(({ name }) => name).join(", ");
  return reply(verb === "pause" ? "Paused" : "Resumed", text ? `${part} of ${names}` : names);
}

export const projectCommands = {
  pause: (order) => switchTo(order, "pause"),
  resume: (order) => switchTo(order, "resume"),

  async add(order) {
    const [title, ...rest] = requireText(order, "/add Show the date on receipts").split("\n");
    const form = parseInput(ItemForm, { title, description: rest.join("\n").trim() }, "The item");
    const at = await meant(order);
    const { id } = await order.term.engine.projects.backlog.addItem(at, form, { source: "telegram", key: order.key });
    return reply(`${id} is in the backlog of ${at.name}`);
  },

  async idea(order) {
    const form = parseInput(IdeaForm, { text: requireText(order, "/idea Let people export their data") }, "The idea");
    const at = await meant(order);
    const { id } = await order.term.engine.projects.backlog.addIdea(at, form, order.key);
    return reply(`${at.name} has your idea as ${id}`, "The ideation agent will ask here about whatever is unclear.");
  },

  async research(order) {
    const form = parseInput(
      ResearchForm,
      { question: requireText(order, "/research Which CSV parser streams?") },
      "The question",
    );
    const at = await meant(order);
    const { id } = await order.term.engine.projects.backlog.addResearch(at, form, order.key);
    return reply(`${at.name} has your question as ${id}`);
  },

  async digest(order) {
    const at = await meant(order);
    return reply(`${at.name}: the last 24 hours`, digestText(await order.term.engine.projects.digest(at, {})));
  },

  async project(order) {
    const { term, user, text } = order;
    const projects = await term.engine.projects.list(user);
    const named = projects.find(({ name }) => name === text.toLowerCase());
    if (named) await term.engine.telegram.configure(user, { projectId: named.id });
    const { name } = named ?? (await meant(order));
    const choices = projects.map((project) => `/project ${project.name} (${project.repo})`).join("\n");
    return reply(`Commands mean ${name}`, named ? "" : `To choose another:\n${choices}`);
  },

  async here(order) {
    const { term, link, chat, text } = order;
    const role = text === "" ? null : parseInput(Role, text.toLowerCase(), "The agent's name");
    await addChat(term, link, chat);
    if (role === null) {
      await term.installation.store.telegram.links.change(link.user.id, { chat: chat.id });
      return reply("Your notices come here from now on");
    }
    const at = await meant(order);
    const { agents } = (await term.engine.projects.view(at)).settings;
    await term.engine.projects.configure(at, { agents: { ...agents, [role]: { ...agents[role], chat: chat.id } } });
    return reply(`The ${role} agent of ${at.name} writes here from now on`);
  },
} satisfies Record<string, Command>;
