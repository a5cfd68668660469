import { randomUUID } from "node:crypto";
import {
  type ModelStandIn,
  type ScriptedCall,
  type ScriptedReply,
  type SeenRequest,
  startModelStandIn,
} from "@proofloop/engine/testing/models/index.ts";

export const KEY = "sk-ant-made-up-0123456789abcdef";

export type Turn = ScriptedReply | ((request: SeenRequest) => ScriptedReply | Promise<ScriptedReply>);

const ROLES = {
  submit_plan: "planner",
  submit_work: "executor",
  submit_review: "reviewer",
  submit_verdict: "verifier",
  submit_decision: "orchestrator",
  submit_idea: "ideation",
  submit_spec: "spec",
  submit_backlog: "task",
  submit_research: "research",
  submit_qa: "qa",
  submit_sections: "builder",
} as const;
type Role = (typeof ROLES)[keyof typeof ROLES] | "teammate" | "summariser";

/** Each agent's replies in a conversation, the last one repeating. An agent that is left out agrees at once. */
export type Cast = Partial<Record<Role, Turn[]>>;

export const call = (name: string, input: unknown): ScriptedCall => ({ name, input });
export const calls = (...all: ScriptedCall[]): ScriptedReply => ({ calls: all });
export const bash = (command: string, options = {}): ScriptedCall => call("bash", { command, ...options });
export const write = (path: string, content: string): ScriptedCall => call("write", { path, content });
export const edit = (path: string, old_string: string, new_string: string): ScriptedCall =>
  call("edit", { path, old_string, new_string });

export const submitPlan = (summary = "Fix it."): ScriptedReply =>
  calls(call("submit_plan", { summary, steps: [{ title: "Fix it", files: ["sum.js"], risk: "low" }], risks: [] }));
export const submitWork = (claims = ["It works."]): ScriptedReply =>
  calls(call("submit_work", { summary: "Fixed it.", claims }));
export const submitReview = (objection?: string): ScriptedReply =>
  calls(
    call("submit_review", {
      approved: !objection,
      issues: objection ? [{ path: "sum.js", line: 1, message: objection }] : [],
      suggestions: [],
    }),
  );
export const submitVerdict = (verified = true, evidence = "Ran it."): ScriptedReply =>
  calls(call("submit_verdict", { claims: [{ claim: "It works.", verified, evidence }] }));

export const submitDecision = (
  action: "retry" | "escalate",
  note = "Read the failing check once more.",
): ScriptedReply => calls(call("submit_decision", { action, note }));
const submitQa = (summary = "All is well.", claims: object[] = []): ScriptedReply =>
  calls(call("submit_qa", { summary, claims, recommendations: [] }));

const NO_PART = [{ text: "I have no part in this play." }];
const AGREEABLE: Required<Cast> = {
  planner: [submitPlan()],
  executor: [submitWork()],
  reviewer: [submitReview()],
  verifier: [submitVerdict()],
  orchestrator: [submitDecision("retry")],
  qa: [submitQa()],
  teammate: NO_PART,
  ideation: NO_PART,
  spec: NO_PART,
  task: NO_PART,
  research: NO_PART,
  builder: NO_PART,
  summariser: [{ text: "Hello." }],
};

/** Which agent of a loop's team asks. */
export function memberOf({ system, messages }: SeenRequest): string | undefined {
  // An outside agent has a system text of its own, and the engine's in its first message.
  return /You are the (\S+) in a team/.exec(system + messages[0]?.text)?.[1];
}

function roleOf(request: SeenRequest): Role {
  return ROLES[request.submitTool as keyof typeof ROLES] ?? (memberOf(request) ? "teammate" : "summariser");
}

/** What the agent that asks would say with no script. */
export function agreeably(request: SeenRequest): Turn | undefined {
  return AGREEABLE[roleOf(request)][0];
}

export function turnOf({ messages }: SeenRequest): number {
  return messages.filter(({ role }) => role === "assistant").length;
}

/** The text of all that an agent has been told, by the engine or by tools. */
export function heardIn({ messages }: SeenRequest): string {
  return messages.flatMap((message) => (message.role === "assistant" ? [] : message.text)).join("\n");
}

export interface Play {
  /** The text to start the task with. It tells this task's requests from others. */
  task: string;
  requests(role?: Role): SeenRequest[];
}

export interface Agents extends ModelStandIn {
  /** The settings that point the product at this stand-in. */
  variables: Record<string, string>;
  /** With a `mark` of its own, it also plays a task that an earlier stand-in began. */
  cast(cast: Cast, title?: string, mark?: string): Play;
  /** Plays every request that has no play's mark, as a sub-agent's has none. */
  understudy(cast: Cast): void;
}

/** One strict stand-in that plays the agents of any number of tasks. */
export async function startAgents(): Promise<Agents> {
  const casts = new Map<string, Cast>();
  const markOf = ({ messages }: SeenRequest): string =>
    /\(play (\S+)\)/.exec(messages.find(({ text }) => text.includes("(play "))?.text ?? "")?.[1] ?? "";
  const standIn = await startModelStandIn({
    key: KEY,
    script(request) {
      const turns = casts.get(markOf(request))?.[roleOf(request)] ?? AGREEABLE[roleOf(request)];
      const turn = turns[turnOf(request)] ?? turns.at(-1) ?? {};
      return typeof turn === "function" ? turn(request) : turn;
    },
  });
  return {
    ...standIn,
    variables: { PROOFLOOP_ANTHROPIC_URL: standIn.url, PROOFLOOP_ANTHROPIC_KEY: KEY },
    understudy: (cast) => void casts.set("", cast),
    cast(cast, title = "Make sum add", mark = randomUUID()) {
      casts.set(mark, cast);
      return {
        task: `${title}\n\n(play ${mark})`,
        requests: (role) =>
          standIn.requests.filter((seen) => markOf(seen) === mark && (!role || roleOf(seen) === role)),
      };
    },
  };
}
