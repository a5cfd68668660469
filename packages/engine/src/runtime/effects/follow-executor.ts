import { submitTools } from "../../core/loop/state.ts";
import { currentAgent, currentConversation, type RunState } from "../../core/state.ts";
import type { CommandMove, ModelMove, ReportMove, ToolMove } from "../../outside/moves.ts";
import { isWork, tokensOf } from "../../outside/relay.ts";
import type { Session } from "../../outside/session.ts";
import { type Block, type EventBody, NO_USAGE, Problem, type Reply, type ToolCallBlock } from "../../protocol/index.ts";
import { ANY_FILE } from "../../tools/results.ts";
import type { EffectContext } from "../effect-context.ts";
import { CallChanges } from "./call-changes.ts";
import { askModel } from "./call-model.ts";
import { ownToolName } from "./executor-call.ts";
import { seatExecutor } from "./seat-executor.ts";

function replied(blocks: Block[], stop: Reply["stop"] = "complete"): EventBody {
  return { type: "model_replied", reply: { blocks, stop, usage: NO_USAGE, cost: 0 } };
}

/** Not every agent tells of all that it changes, so the files are looked at before a move that may be its last. */
async function commitWithFiles(event: EventBody, context: EffectContext): Promise<void> {
  const changes = new CallChanges({ name: "" }, context);
  await changes.addThoseOf({ touched: ANY_FILE });
  await context.record.commitFor((now) => [...changes.eventsOn(now).events, event]);
}

/** The model, the key and the limit are the engine's, whatever the agent has asked for. */
async function relayCall(move: ModelMove, session: Session, context: EffectContext): Promise<void> {
  const { record, resources } = context;
  const works = isWork(move.wish);
  const told = works ? [...session.untold] : [];
  const wish = session.relay.toModel(move.wish, told);
  if (!move.isAnnounced) {
    move.isAnnounced = true;
    return commitWithFiles({ type: "executor_asked", inputTokens: tokensOf(wish) }, context);
  }
  const outcome = await askModel(context, works ? record.streamText : () => {}, (own) => ({
    ...own,
    ...wish,
    images: new Map([...(own.images ?? []), ...wish.images]),
    maxOutputTokens: Math.min(own.maxOutputTokens, wish.maxOutputTokens),
    effort: works ? own.effort : "low",
  }));
  if ("instead" in outcome) {
    session.relay.dropReasoning();
    return record.commit(outcome.instead);
  }

  const { usage, cost, stop, blocks } = outcome.reply;
  const charge: EventBody = { type: "executor_answered", usage, cost };
  if (works && stop === "refused") return resources.desk.clear().then(() => record.commit(charge, replied([], stop)));
  await record.commit(charge);
  const reply = session.relay.toAgent(move.wish, told, outcome.reply);
  if (reply.blocks.length > 0) session.untold.splice(0, told.length);
  for (const block of blocks) if (works && block.type === "reasoning") session.hearWords(block);
  session.done(move);
  move.answer(reply);
}

function callOf(move: ToolMove | CommandMove | ReportMove, state: RunState): ToolCallBlock {
  const [name, input] =
    move.kind === "command"
      ? ["bash", { command: move.command }]
      : [move.kind === "tool" ? move.name : ownToolName(state, move.name), move.input ?? {}];
  return { type: "tool_call", id: `call_${state.seq}`, name, arguments: JSON.stringify(input) };
}

async function recordCall(
  move: ToolMove | CommandMove | ReportMove,
  session: Session,
  context: EffectContext,
): Promise<void> {
  const event = replied([...session.takeWords(), callOf(move, context.state)]);
  await (move.kind === "tool" ? commitWithFiles(event, context) : context.record.commit(event));
  session.done(move);
  session.open = { move };
}

/** A program that has broken off is reminded like one that has only stopped, unless it never got going. */
async function recordEnd(fault: string | undefined, session: Session, context: EffectContext): Promise<void> {
  const words = session.takeWords();
  if (fault === undefined) return commitWithFiles(replied(words), context);
  const { executor } = currentConversation(context.state);
  const cause = [fault, await context.resources.desk.clear()].filter(Boolean).join(" ");
  if (session.hasWorked)
    return commitWithFiles(replied([...words, { type: "text", text: `[${executor} broke off. ${cause}]` }]), context);
  const fix = "`proofloop doctor` tries it in a sandbox. Put it right, then resume the task.";
  throw new Problem("executor_failed", `The executor ${executor} ended before it did anything. ${cause}\n${fix}`);
}

/** Stands in for the model call of an agent that an outside program runs: that program's next move is the reply. */
export async function followExecutor(context: EffectContext): Promise<void> {
  const { state, parts, signal } = context;
  const session = await seatExecutor(context);
  session.catchUp(currentConversation(state).entries);
  while (!signal.aborted) {
    const move = await session.next(signal);
    if (move.kind === "model") await relayCall(move, session, context);
    else if (move.kind === "end") {
      await recordEnd(move.fault, session, context);
      session.done(move);
    } else {
      // A person's message counts as heard by now, so a turn may not end before it is.
      const news =
        move.kind === "tool" && submitTools(currentAgent(state)).includes(move.name) && session.takeUntoldText();
      if (!news) return recordCall(move, session, context);
      session.done(move);
      move.answer({ text: parts.note("executor_hear_first", { name: move.name, news }), isError: true });
    }
  }
}
