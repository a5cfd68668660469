import { describeIssues, LoopAgent, Problem, parseInput } from "@proofloop/engine/protocol";
import { readEntry } from "@proofloop/engine/team-file";
import type { Registration } from "../loop/team.ts";
import type { AgentOptions } from "./library.d.ts";

/** Judged like an agent in the team file. What is not given is left out, so that it replaces nothing. */
export function readRegistration(name: string, { prompt, ...options }: AgentOptions): Registration {
  const subject = `The agent "${name}"`;
  const entry = readEntry(name, options);
  if (Array.isArray(entry)) {
    const issues = entry.map(({ path, message }) => ({ path: path.join("."), message }));
    throw new Problem("invalid_input", `${subject} is not valid. ${describeIssues(issues)}`, issues);
  }
  const { subscribesTo, tools, ...agent } = parseInput(
    LoopAgent,
    { ...entry.agent, ...(prompt && { prompt }) },
    subject,
  );
  return {
    ...agent,
    ...((options.subscribesTo || subscribesTo.length > 0) && { subscribesTo }),
    ...((options.tools || tools.length > 0) && { tools }),
  };
}
