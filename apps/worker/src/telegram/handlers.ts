import type { Link } from "@proofloop/engine";
import { isOutage, isProblem, Problem, startOf, type User } from "@proofloop/engine/protocol";
import { Composer, type Context } from "grammy/web";
import { press } from "./buttons.ts";
import { moveChat } from "./chats.ts";
import { HELP } from "./menu.ts";
import { type Command, reply } from "./order.ts";
import { projectCommands } from "./project-commands.ts";
import { addressed, type Said } from "./said.ts";
import { startTask, steer, taskCommands } from "./task-commands.ts";
import type { Term } from "./term.ts";

const ANSWER_CHARACTERS = 190;

const help: Command = async () => reply("Proofloop", HELP);
const COMMANDS: Record<string, Command> = { ...taskCommands, ...projectCommands, help };

async function callerOf(
  { installation: { store } }: Term,
  { from }: Context,
): Promise<{ link: Link; user: User } | null> {
  const link = from && (await store.telegram.links.find({ accountId: String(from.id) }));
  const user = link && (await store.accounts.current(link.user));
  return link && user ? { link, user } : null;
}

/** While the database is away no answer can be queued either, so the update stays in the inbox and is handled again. */
function asAnswer(term: Term, error: unknown): string {
  if (isProblem(error)) return error.message;
  term.onFault(error);
  return "The server met a fault of its own. Its log says more.";
}

function post({ installation }: Term, link: Link, chat: string, said: Said[]): Promise<void> {
  return installation.store.telegram.outbox.post(said.map((each) => addressed(link, chat, each)));
}

async function obey(term: Term, context: Context, command: Command, text: string): Promise<void> {
  const { chat: place, message, update } = context;
  const caller = await callerOf(term, context);
  if (!caller || !place) return;
  const chat = { id: String(place.id), title: place.title ?? "Private chat" };
  // Nothing is said in a group that its user has not added.
  if (command !== COMMANDS.here && !caller.link.chats.some(({ id }) => id === chat.id)) return;
  const replied = message?.reply_to_message;
  const repliedTask = replied
    ? await term.installation.store.telegram.outbox.taskOf(chat.id, replied.message_id)
    : null;
  const key = `telegram:${chat.id}:${update.update_id}:${message?.date}`;
  const order = { ...caller, term, chat, text: text.trim(), repliedTask, key };
  await post(
    term,
    caller.link,
    chat.id,
    await command(order).catch((error: unknown) => reply("That did not work", asAnswer(term, error))),
  );
}

/** A wrong code gets no answer, like all else from a stranger. */
async function pair(term: Term, context: Context, code: string): Promise<void> {
  const { from, chat } = context;
  const { links } = term.installation.store.telegram;
  const user = from && chat?.type === "private" ? await links.redeem(code.trim().toUpperCase(), Date.now()) : null;
  if (!user || !from) return obey(term, context, help, "");
  const id = String(from.id);
  const { verbosity = "normal", repo = null, projectId = null } = (await links.find({ owner: user.id })) ?? {};
  const account = from.username ? `@${from.username}` : from.first_name;
  const link = {
    user,
    accountId: id,
    account,
    chat: id,
    chats: [{ id, title: "Private chat" }],
    verbosity,
    repo,
    projectId,
    pairedAt: Date.now(),
  };
  await links.create(link);
  await post(term, link, id, reply("This account is paired with Proofloop", HELP));
}

async function answerButton(term: Term, context: Context, data: string): Promise<void> {
  const caller = await callerOf(term, context);
  const outcome =
    caller &&
    (await press(term.engine, caller.user, data).then(
      (done) => ({ done }),
      (error: unknown) => (isOutage(error) ? Promise.reject(error) : { refusal: asAnswer(term, error) }),
    ));
  const text = outcome ? startOf("done" in outcome ? outcome.done : outcome.refusal, ANSWER_CHARACTERS) : undefined;
  // Telegram refuses both once the press is old, and the answer stands all the same.
  await context.answerCallbackQuery({ text }).catch(() => {});
  if (outcome && "done" in outcome) await context.editMessageReplyMarkup().catch(() => {});
}

/** Otherwise the group's commands would go unheard until a notice met its old id. */
async function followGroup(term: Term, from: string, to: string): Promise<void> {
  for (const owner of await term.installation.store.telegram.links.ownersOf(from))
    await moveChat(term, { owner, from, to });
}

/** A reply steers its task. Any other text starts one, but only in the private chat, since people talk in a group. */
function onText({ message, me }: Context): Command {
  return async (order) => {
    if (/^\/\w+(@\w+)?(\s|$)/.test(order.text))
      throw new Problem("invalid_input", "There is no such command. /help lists them.");
    if (order.repliedTask) return steer(order, order.repliedTask);
    if (message?.reply_to_message?.from?.id === me.id)
      throw new Problem(
        "invalid_input",
        "That message is not about one task that is at work. Reply to a task's own message.",
      );
    return startTask(order, order.text, "execute");
  };
}

export function createHandlers(term: Term): Composer<Context> {
  const handlers = new Composer();
  handlers.on("callback_query:data", (context) => answerButton(term, context, context.callbackQuery.data));
  const messages = handlers.on("message");
  messages.on(":migrate_to_chat_id", ({ chat, message }) =>
    followGroup(term, String(chat.id), String(message.migrate_to_chat_id)),
  );
  messages.command(["start", "pair"], (context) => pair(term, context, context.match));
  for (const [name, command] of Object.entries(COMMANDS))
    messages.command(name, (context) => obey(term, context, command, context.match));
  const forBot = messages.filter(
    ({ chat, message, me }) => chat.type === "private" || message.reply_to_message?.from?.id === me.id,
  );
  forBot.on(":text", (context) => obey(term, context, onText(context), context.message.text));
  forBot.chatType("private", (context) =>
    obey(term, context, async () => reply("Only text can be read here", "Attach images and files in Proofloop."), ""),
  );
  return handlers;
}
