import { withinTokens } from "../../context/shorten.ts";
import { NAMED_FILES_ROOM, readFiles, shownFiles } from "../../context/shown-files.ts";
import { shownMail } from "../../context/swarm-brief.ts";
import { visitLimit } from "../../core/budget.ts";
import { submitTools } from "../../core/loop/state.ts";
import { currentAgent, currentConversation, type RunState, required } from "../../core/state.ts";
import { unheardMail } from "../../core/swarm/mail.ts";
import { currentUnit, swarmOf } from "../../core/swarm/state.ts";
import { resultRoom } from "../../core/window.ts";
import type { EventOf, Image, InputReason } from "../../protocol/index.ts";
import type { EffectContext } from "../effect-context.ts";

const TOLD_EDITS = 8;
const TOLD_PATHS = 100;
const TOLD_MAIL = 5;

type Input = Pick<EventOf<"input_added">, "text" | "heard" | "images">;

export function withImages(images: Image[]): Pick<Input, "images"> {
  return images.length > 0 ? { images } : {};
}

export function waysToFinish(state: RunState): string {
  return submitTools(currentAgent(state)).join(" or ");
}

async function messageInput({ state, parts, resources }: EffectContext): Promise<Input> {
  const unheard = state.messages.slice(currentConversation(state).heard);
  const paths = unheard.flatMap(({ files = [] }) => files);
  const named = paths.length > 0 ? await readFiles(paths, state.files, await resources.project(state)) : [];
  const room = { ...NAMED_FILES_ROOM, all: Math.min(NAMED_FILES_ROOM.all, resultRoom(state)) };
  const text = parts.note("message", {
    submit_tool: waysToFinish(state),
    messages: unheard.map((message) => message.text),
    named_files: shownFiles(named, room, parts.note),
  });
  return { text, heard: state.messages.length, ...withImages(unheard.flatMap(({ images = [] }) => images)) };
}

function editsInput({ state, parts }: EffectContext): Input {
  const unheard = state.edits.slice(currentConversation(state).editsHeard);
  const paths = [...new Set(unheard.flatMap((edit) => edit.paths))].slice(0, TOLD_PATHS);
  return { text: parts.note("edits", { paths, edits: unheard.slice(-TOLD_EDITS) }), heard: state.edits.length };
}

/** A few at a time, so that a cut to fit the window can't take a whole message out. */
function mailInput({ state, parts }: EffectContext): Input {
  const swarm = swarmOf(state);
  const told = unheardMail(swarm, currentUnit(state)).slice(0, TOLD_MAIL);
  const mail = told.map((each) =>
    shownMail({ ...each, text: withinTokens(each.text, resultRoom(state) / TOLD_MAIL, parts.note) }),
  );
  return { text: parts.note("mail", { mail }), heard: swarm.mail.indexOf(required(told.at(-1), "mail")) + 1 };
}

async function inputFor(reason: Exclude<InputReason, "brief">, context: EffectContext): Promise<Input> {
  if (reason === "message") return messageInput(context);
  if (reason === "edits") return editsInput(context);
  if (reason === "mail") return mailInput(context);
  const { state, parts } = context;
  const tokens_left = visitLimit(state) - required(state.visit, "visit").writtenTokens;
  return { text: parts.note(reason, { submit_tool: waysToFinish(state), tokens_left }) };
}

export async function tell(reason: Exclude<InputReason, "brief">, context: EffectContext): Promise<void> {
  await context.record.commit({ type: "input_added", reason, ...(await inputFor(reason, context)) });
}
