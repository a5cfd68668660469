import type { ScriptedCall, ScriptedReply } from "@proofloop/engine/testing/models/index.ts";
import { type Cast, call, calls, memberOf, type Turn } from "./agents.ts";
import { gate } from "./stage.ts";
import { FIX, NEW_TEST } from "./sum.ts";

export type Line = [member: string, reply: Turn];

/** A whole turn in one reply: `first`, and then the hand-off. */
export function says(member: string, tool: string, input: object, ...first: ScriptedCall[]): Line {
  return [member, calls(...first, call(tool, input))];
}

/**
 * A team's replies, in the order in which they must be asked for. A request out of turn is a rejection of the
 * stand-in's. One that is repeated, as after a crash or an outage, gets the same line again.
 */
export function scene(...lines: Line[]): Cast {
  let [place, lastAsked] = [-1, ""];
  return {
    teammate: [
      (request): ScriptedReply | Promise<ScriptedReply> => {
        const asked = JSON.stringify([memberOf(request), request.messages]);
        if (asked !== lastAsked) place += 1;
        lastAsked = asked;
        const [member, reply = {}] = lines[place] ?? ["nobody"];
        if (member !== memberOf(request))
          throw new Error(`Line ${place + 1} is for ${member}, but the ${memberOf(request)} asked.`);
        return typeof reply === "function" ? reply(request) : reply;
      },
    ],
  };
}

/** The default team's turns on the sum repository. */
export const plans = (...tasks: string[]): Line => says("planner", "planTasks", { tasks, reasoning: "It subtracts." });
export const APPROVES = says("supervisor", "approvePlan", {});
export const CODES = says("coder", "taskImplemented", { summary: "Turned the sign." }, FIX);
export const TESTS = says("tester", "testsPassed", { evidence: "node --test passes." }, NEW_TEST);
export const ACCEPTS = says("supervisor", "acceptTask", { evidence: "I read the diff." });
export const SIGNS_OFF = says("supervisor", "sign_off", { summary: "sum adds." });
export const STRAIGHT_THROUGH = [plans("Make sum add"), APPROVES, CODES, TESTS, ACCEPTS, SIGNS_OFF];

/** A line whose reply waits for `release`. */
export function held([member, reply]: Line): { line: Line; asked: Promise<void>; release(): void } {
  const [asked, released] = [gate(), gate()];
  const turn: Turn = async (request) => {
    asked.open();
    await released.opened;
    return typeof reply === "function" ? reply(request) : reply;
  };
  return { line: [member, turn], asked: asked.opened, release: released.open };
}
