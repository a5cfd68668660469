import { type EventOf, modelName, type PersonMessage, type RunEvent, type Work } from "../../protocol/index.ts";
import { withHooks } from "../hooks.ts";
import { reopen } from "../interruption.ts";
import { charged } from "../reduce-agent.ts";
import { dropCalls } from "../reduce-person.ts";
import { currentStep, type RunState, withVisit } from "../state.ts";
import { NO_STRIKES } from "../visit.ts";
import { recordMail } from "./mail.ts";
import { openConsultation, openSwarm } from "./open.ts";
import { reduceUnit } from "./reduce-unit.ts";
import { isFinished, isSwarming, laneOf, standingUnits, swarmOf, withLane, withSwarm } from "./state.ts";

/** Folds an event into one run or one lane, as if there were no other. */
type Apply = (state: RunState, event: RunEvent) => RunState;

/** What happens to the run happens to each lane. */
export const REACHES_LANES: ReadonlySet<RunEvent["type"]> = new Set([
  "lease_taken",
  "message_sent",
  "model_changed",
  "run_resumed",
  "run_failed",
  "run_cancelled",
]);

/** The run shows the oldest wait of its lanes as its own, so every door answers it like any other. */
function withOldestWait(run: RunState): RunState {
  if (run.wait && run.wait.unit === undefined) return run;
  const age = ({ id }: { id: string }): number => Number(id.replace(/\D/g, ""));
  const [oldest = null] = [...swarmOf(run).lanes]
    .flatMap(([unit, { wait }]) => (wait ? { ...wait, unit } : []))
    .sort((a, b) => age(a) - age(b));
  return oldest?.id === run.wait?.id ? run : { ...run, wait: oldest };
}

function withMessage(lane: RunState, { text, files, images }: PersonMessage): RunState {
  return { ...lane, messages: [...lane.messages, { text, files, images }] };
}

/** Unlike a run, a lane stays in its step. Its next agent hears the message, and it can't end before one has. */
function hear(lane: RunState, message: PersonMessage): RunState {
  const heard = withVisit({ ...withMessage(lane, message), attempts: new Map() }, NO_STRIKES);
  return lane.ended ? dropCalls(reopen(heard)) : heard;
}

function applyToLane(lane: RunState, event: RunEvent, apply: Apply): RunState {
  if (event.type !== "message_sent" && event.type !== "wait_answered") return apply(lane, event);
  const step = currentStep(lane);
  // A message that reopens the task answers the questions that were open when it stopped.
  const isHelp = step !== null && "ask" in step && (event.type === "wait_answered" || lane.ended !== null);
  if (isHelp) return withVisit({ ...hear(lane, event), wait: null }, { outcome: "approved" });
  return event.type === "message_sent" ? hear(lane, event) : apply(lane, event);
}

function withoutSettledConsents(run: RunState): RunState {
  return [...swarmOf(run).lanes].reduce((next, [id, lane]) => {
    const isSettled = lane.wait?.kind === "command" && run.consents.has(lane.wait.server ?? "");
    return isSettled ? withLane(next, id, { ...lane, wait: null }) : next;
  }, run);
}

function reduceLane(before: RunState, id: string, event: RunEvent, apply: Apply): RunState {
  const lane = applyToLane(laneOf(before, id), event, apply);
  const { windows, consents, faults, hooks } = lane;
  let run = withLane({ ...before, windows, consents, faults }, id, withHooks(lane, { failing: null }));
  if (hooks.failing) run = withHooks(run, { failing: run.hooks.failing ?? hooks.failing });
  if (event.type === "model_replied") run = charged(run, event.reply);
  if ("usage" in event) run = charged(run, event);
  if (consents !== before.consents) run = withoutSettledConsents(run);
  return withOldestWait(reduceUnit(run, id, event));
}

function toUnfinished(run: RunState, event: RunEvent, apply: Apply): RunState {
  const ids = [...swarmOf(run).lanes].flatMap(([id, lane]) => (isFinished(lane) ? [] : id));
  return withOldestWait(ids.reduce((next, id) => reduceLane(next, id, event, apply), run));
}

/** A lane at rest may be taken up again, and must then have the person's words and their choice of model. */
function toResting(run: RunState, event: RunEvent, apply: Apply): RunState {
  const { seq, at } = event;
  const informed = (lane: RunState): RunState => {
    if (event.type === "message_sent") return withMessage(lane, event);
    if (event.type !== "model_changed" && event.type !== "run_resumed") return lane;
    const [was, now] = [lane.model, event.model];
    const isSame = modelName(was.ref) === modelName(now.ref) && was.ownKey === now.ownKey && was.pinned === now.pinned;
    return isSame ? lane : apply(lane, { type: "model_changed", model: now, seq, at });
  };
  const resting = [...swarmOf(run).lanes].filter(([, lane]) => isFinished(lane) || !isSwarming(run));
  return resting.reduce((next, [id]) => withLane(next, id, informed(laneOf(next, id))), run);
}

function workOf(run: RunState): Work {
  const swarm = swarmOf(run);
  const units = standingUnits(swarm).flatMap(({ spec, work }) => (work ? { ...work, title: spec.title } : []));
  return {
    summary: [swarm.plan.summary, units.map(({ title, summary }) => `- ${title}: ${summary}`).join("\n")].join("\n\n"),
    claims: units.flatMap(({ claims }) => claims),
    learned: units.flatMap(({ learned = [] }) => learned),
  };
}

function passOn(run: RunState, event: RunEvent, apply: Apply): RunState {
  const { seq, at } = event;
  if (!isSwarming(run)) {
    const stop: EventOf<"run_cancelled"> = { type: "run_cancelled", reason: "", seq, at };
    const stopped = toUnfinished(run, stop, apply);
    if (event.type !== "action_ended") return withSwarm(stopped, { isRetired: true });
    return { ...stopped, work: workOf(run), isEditedSinceProof: false };
  }
  if (!REACHES_LANES.has(event.type)) return run;
  // A finished unit can't act on a message, so the run keeps it for the agent that comes after the swarm.
  const { units, lanes } = swarmOf(run);
  const reachesAll = event.type === "message_sent" && ![...units.keys()].some((id) => isFinished(lanes.get(id)));
  const news = reachesAll ? run.messages.slice(run.heard).map(() => "swarm") : [];
  return toUnfinished({ ...run, heard: run.heard + news.length, hearers: [...run.hearers, ...news] }, event, apply);
}

/** Folds an event into a run and its lanes. */
export function reduceWithLanes(run: RunState, event: RunEvent, apply: Apply): RunState {
  if (event.lane !== undefined) return reduceLane(run, event.lane, event, apply);
  if (event.type === "swarm_opened") return openSwarm(run);
  if (event.type === "consultation_opened") return openConsultation(run, event);
  if (event.type === "mail_sent") return recordMail(run, event);
  const applied = apply(run, event);
  if (!run.swarm) return applied;
  // Each lane judges a new model against the one that it had.
  let next = { ...applied, model: run.model };
  if (REACHES_LANES.has(event.type)) next = toResting(next, event, apply);
  if (isSwarming(run)) next = passOn(next, event, apply);
  if (event.type === "run_rewound") next = withSwarm(next, { isRetired: true });
  return { ...next, model: applied.model };
}
