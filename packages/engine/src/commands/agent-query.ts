import type { AgentAddress } from "../api/swarms.ts";
import { reduce } from "../core/reduce.ts";
import { type RunState, required } from "../core/state.ts";
import { isListening, MOST_MAIL } from "../core/swarm/mail.ts";
import { agentInterface, agentStatus } from "../core/swarm/view.ts";
import {
  type AgentAnswer,
  type AgentQuery,
  ENGINE,
  type EventBody,
  type Mail,
  PERSON,
  Problem,
  type UnitInterface,
  type User,
} from "../protocol/index.ts";
import type { RunLog } from "../runtime/run-log.ts";
import { withTimeLimit } from "../support/time-limit.ts";
import { answer } from "./answer.ts";
import type { Installation } from "./installation.ts";
import { type Member, memberOf } from "./swarm-member.ts";

type Query = AgentQuery & { signal: AbortSignal };

function isAtWork({ swarm }: RunState, agent: string): boolean {
  return isListening(swarm?.lanes.get(agent));
}

function labelled(label: string, text: string | null): string[] {
  return text ? [`${label}: ${/[.!?]$/.test(text) ? text : `${text}.`}`] : [];
}

function listed(interfaces: UnitInterface[]): string {
  return interfaces.map(({ name, signature }) => (signature ? `${name} (${signature})` : name)).join("; ");
}

function fromRecord({ swarm, unit }: Member, why: string): AgentAnswer {
  const { id, title, status, activity, progress, summary, nextStep } = agentStatus(swarm, unit);
  const { publishes, needs } = agentInterface(swarm, unit);
  const sentences = [
    `The agent of ${id} ${why}, so this comes from its record.`,
    `Its unit "${title}" is ${status}, at ${progress}%.`,
    ...labelled("Activity", activity),
    ...labelled("Summary", summary),
    ...labelled("Next step", nextStep),
    ...labelled("It publishes", listed(publishes)),
    ...labelled("It needs", listed(needs)),
  ];
  return { from: ENGINE, text: sentences.join(" ") };
}

function questionEvents(run: RunState, agent: string, text: string): EventBody[] {
  const { swarm } = memberOf(run, agent);
  if (!isAtWork(run, agent)) return [];
  if (swarm.mail.length >= MOST_MAIL) {
    throw new Problem(
      "conflict",
      `The swarm has sent ${MOST_MAIL} messages, which is the most. Read the agent's status instead.`,
    );
  }
  return [{ type: "mail_sent", mail: { from: PERSON, to: agent, recipients: [agent], type: "query", text } }];
}

/** `asked` is the state that the question was appended to. */
async function awaitAnswer(
  log: RunLog,
  { asked, agent }: { asked: RunState; agent: string },
  { seconds, signal }: Query,
): Promise<AgentAnswer> {
  const questionId = asked.seq + 1;
  const isAnswer = ({ from, to, type, replyTo = questionId }: Mail): boolean =>
    from === agent && to === PERSON && type === "response" && replyTo === questionId;
  let run = asked;
  for await (const { events } of log.follow(run.id, run.seq, withTimeLimit(signal, seconds * 1000))) {
    for (const event of events) {
      if (event.type === "mail_sent" && isAnswer(event.mail)) return { from: agent, text: event.mail.text };
      run = reduce(run, event);
    }
    if (!isAtWork(run, agent)) return fromRecord(memberOf(run, agent), "stopped work before it answered");
  }

  return fromRecord(memberOf(run, agent), `has the question, but has not answered within ${seconds} s`);
}

/** Puts a person's question to a unit's agent. No model is started for it: only one that is at work can answer. */
export async function queryAgent(
  installation: Installation,
  { user, id, agent }: AgentAddress & { user: User },
  query: Query,
): Promise<AgentAnswer> {
  let judged: RunState | undefined;
  await answer(installation, { user, id, startsWork: true, mayQuoteKey: true }, (run) => {
    judged = run;
    return questionEvents(run, agent, query.text);
  });
  const asked = required(judged, "state");
  if (!isAtWork(asked, agent)) return fromRecord(memberOf(asked, agent), "is not at work");
  return awaitAnswer(installation.log, { asked, agent }, query);
}
