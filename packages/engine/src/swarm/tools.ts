import type { RunState } from "../core/state.ts";
import { consumersOf, publishes } from "../core/swarm/interfaces.ts";
import { canAnswer, isQuestion, MOST_MAIL } from "../core/swarm/mail.ts";
import { overlap } from "../core/swarm/ownership.ts";
import { idOf } from "../core/swarm/plan.ts";
import {
  changesOf,
  currentUnit,
  laneOf,
  runOf,
  standingUnits,
  swarmOf,
  type Unit,
  unitOf,
} from "../core/swarm/state.ts";
import { agentInterface, agentStatus } from "../core/swarm/view.ts";
import type { ToolContext, ToolOutcome, UnitCall } from "../ports/tools.ts";
import { ALL, type EventBody, type Mail, PERSON, SENIOR, type ToolInput } from "../protocol/index.ts";
import { failure, success } from "../tools/results.ts";

/** So that one talkative agent can't use up the whole swarm's messages. */
const MOST_MAIL_OF_ONE = 200;
const MOST_INTERFACES = 50;

function siblingsOf(state: RunState): Unit[] {
  const own = currentUnit(state);
  return standingUnits(swarmOf(state)).filter((unit) => unit !== own);
}

function sending(state: RunState, context: ToolContext, text: string, events: EventBody[]): ToolOutcome {
  const { mail } = swarmOf(state);
  const own = mail.filter(({ from }) => from === state.lane?.id).length;
  if (mail.length >= MOST_MAIL || own >= MOST_MAIL_OF_ONE) return failure(context, "tool_mail_limit");
  return { ...success(text), events };
}

function message(input: ToolInput<"message">, state: RunState, context: ToolContext): ToolOutcome {
  const swarm = swarmOf(state);
  const from = currentUnit(state).spec.id;
  const to = idOf(input.to);
  const siblings = siblingsOf(state);
  const ids = siblings.map(({ spec }) => spec.id);
  // The person is written to only in answer. A question for them goes through `ask`, which makes the task wait.
  const isAsked = input.type === "response" && swarm.mail.some((mail) => mail.from === PERSON && mail.to === from);
  const known = [...ids, ALL, ...(state.workflow.lane?.on_query ? [SENIOR] : []), ...(isAsked ? [PERSON] : [])];
  if (!known.includes(to)) return failure(context, "tool_no_addressee", { to: input.to, known });

  const recipients = to === ALL ? ids : ids.filter((id) => id === to);
  const mail: Mail = { from, to, recipients, type: input.type, text: input.text, replyTo: input.reply_to };
  const addressee = siblings.find(({ spec }) => spec.id === to);
  const waits = isQuestion(mail) && canAnswer(swarm, to);
  const text =
    isQuestion(mail) && addressee && !waits
      ? context.note("tool_absent", { ...agentStatus(swarm, addressee), ...agentInterface(swarm, addressee) })
      : context.note("tool_sent", { waits });
  return sending(state, context, text, [{ type: "mail_sent", mail }]);
}

/** It concerns those who own, have locked, read or changed one of its files, and those who build on its author. */
function observe(input: ToolInput<"observe">, state: RunState, context: ToolContext): ToolOutcome {
  const from = currentUnit(state).spec.id;
  const isConcerned = (unit: Unit): boolean => {
    const { id, files, locks = [], dependsOn } = unit.spec;
    const lane = laneOf(runOf(state), id);
    const read = [...lane.conversations.values()].flatMap(({ seen }) => [...seen.keys()]);
    const known = [...files, ...locks, ...read, ...changesOf(unit, lane).map(({ path }) => path)];
    return dependsOn.includes(from) || input.files.some((path) => known.some((other) => overlap(path, other)));
  };
  const recipients = siblingsOf(state).flatMap((unit) =>
    input.files.length === 0 || isConcerned(unit) ? unit.spec.id : [],
  );
  const mail: Mail = { from, to: ALL, recipients, type: "observation", text: context.note("observation", input) };
  return sending(state, context, context.note("tool_told", { recipients }), [{ type: "mail_sent", mail }]);
}

function progress(input: ToolInput<"progress">, state: RunState, context: ToolContext): ToolOutcome {
  const known = currentUnit(state).spec.milestones?.map(({ title }) => title) ?? [];
  const named = (title: string): string | undefined => known.find((each) => each.toLowerCase() === title.toLowerCase());
  const unknown = input.milestones?.find((title) => !named(title));
  if (unknown !== undefined) return failure(context, "tool_no_milestone", { unknown, known });
  const milestones = input.milestones?.flatMap((title) => named(title) ?? []);
  return {
    ...success(context.note("tool_submitted")),
    events: [{ type: "progress_reported", progress: { ...input, milestones } }],
  };
}

function publish(input: ToolInput<"publish">, state: RunState, context: ToolContext): ToolOutcome {
  const { name, signature } = input;
  const owner = siblingsOf(state).find((unit) => publishes(unit, name));
  if (owner) return failure(context, "tool_not_your_interface", { name, owner: owner.spec.id });
  const { publishes: own = [] } = currentUnit(state).spec;
  const known = own.find((each) => each.name === name);
  if (!known && own.length >= MOST_INTERFACES)
    return failure(context, "tool_interface_limit", { limit: MOST_INTERFACES });
  const recipients = known?.signature === signature ? [] : consumersOf(swarmOf(state), name);
  const events: EventBody[] = [{ type: "interface_published", published: input }];
  return sending(state, context, context.note("tool_told", { recipients }), events);
}

/** The tools with which a unit's agent deals with the rest of its swarm. Each does its work by the events that it gives. */
export function useUnitTool({ tool, input }: UnitCall, state: RunState, context: ToolContext): ToolOutcome {
  if (!unitOf(state)) return failure(context, "tool_no_unit");
  switch (tool) {
    case "message":
      return message(input, state, context);
    case "observe":
      return observe(input, state, context);
    case "progress":
      return progress(input, state, context);
    case "publish":
      return publish(input, state, context);
  }
}
