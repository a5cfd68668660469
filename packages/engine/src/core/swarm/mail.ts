import { ENGINE, type EventOf, type Mail, SENIOR, type SentMail } from "../../protocol/index.ts";
import { currentAgent, currentStep, type RunState, withEntry } from "../state.ts";
import { type Swarm, swarmOf, type Unit, withSwarm, withUnit } from "./state.ts";

export const MOST_MAIL = 2000;

export function isQuestion({ type }: Mail): boolean {
  return type === "query" || type === "request";
}

export function unheardMail({ mail }: Swarm, { spec, heardMail }: Unit): SentMail[] {
  return mail.slice(heardMail).filter(({ recipients }) => recipients.includes(spec.id));
}

/** Word of interfaces that have changed since the unit's agent last heard. */
export function unheardChanges(swarm: Swarm, unit: Unit): SentMail[] {
  return unheardMail(swarm, unit).filter((mail) => mail.interface !== undefined);
}

/** Whether the lane has an agent at work that can hear a question and answer it. */
export function isListening(lane: RunState | undefined): boolean {
  const step = lane && !lane.ended && !lane.wait && lane.visit?.outcome === null ? currentStep(lane) : null;
  return lane !== undefined && step !== null && "agent" in step && currentAgent(lane).tools.includes("message");
}

export function canAnswer({ lanes }: Swarm, addressee: string): boolean {
  return addressee === SENIOR || isListening(lanes.get(addressee));
}

/**
 * A question ends the wait of whoever it is put to, and nobody starts to wait with one unheard. So of agents that ask
 * each other, one is always awake.
 */
export function recordMail(
  run: RunState,
  { seq, at, mail }: Pick<EventOf<"mail_sent">, "seq" | "at" | "mail">,
): RunState {
  const sent = { ...mail, id: seq, at };
  const swarm = swarmOf(run);
  const { consultation } = swarm;
  let next = withSwarm(run, {
    mail: [...swarm.mail, sent],
    announced: mail.interface === undefined ? swarm.announced : withEntry(swarm.announced, mail.interface, mail.text),
    consultation: consultation && mail.from === SENIOR ? { ...consultation, isAnswered: true } : consultation,
  });
  for (const id of mail.recipients) {
    next = withUnit(next, id, ({ awaits }) => {
      const isAnswer = mail.type === "response" && (mail.replyTo === awaits?.id || mail.from === awaits?.to);
      return isAnswer || isQuestion(mail) ? { awaits: null } : {};
    });
  }
  if (!isQuestion(mail) || !canAnswer(swarm, mail.to)) return next;
  return withUnit(next, mail.from, (unit) => ({ awaits: unheardMail(swarm, unit).some(isQuestion) ? null : sent }));
}

export function missAnswer(run: RunState, id: string, { seq, at }: EventOf<"answer_missed">): RunState {
  const question = swarmOf(run).units.get(id)?.awaits;
  if (!question) return run;
  const text = `${question.to} has not answered.`;
  const mail: Mail = { from: ENGINE, to: id, recipients: [id], type: "response", text, replyTo: question.id };
  return recordMail(run, { seq, at, mail });
}
