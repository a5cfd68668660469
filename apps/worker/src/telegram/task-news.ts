import { currentStep, laneOf, nameOfAgent, type RunState, reduce } from "@proofloop/engine/core";
import type { EventOf, RunEvent, Verbosity } from "@proofloop/engine/protocol";
import { z } from "zod";
import { changeText, taskHeading, taskLink } from "./decisions.ts";
import { bold, clipped, code } from "./html.ts";
import { report, type Said } from "./said.ts";

const PREVIEW = { lines: 8, characters: 600 };
const Target = z
  .object({ path: z.string(), command: z.string(), pattern: z.string(), url: z.string(), query: z.string() })
  .partial();

/** A run, and when the call that each of its lanes is in began. */
export interface Followed {
  run: RunState;
  callsSince: ReadonlyMap<string | undefined, number>;
}

export function follow(before: Followed | null, event: RunEvent): Followed {
  const startsCall = event.type === "model_replied" || event.type === "tool_ended" || event.type === "wait_answered";
  const callsSince = before?.callsSince ?? new Map();
  return {
    run: reduce(before?.run ?? null, event),
    callsSince: startsCall ? new Map([...callsSince, [event.lane, event.at]]) : callsSince,
  };
}

function targetOf(json: string): string | undefined {
  try {
    return Object.values(Target.parse(JSON.parse(json)))[0];
  } catch {
    // A model's arguments may be anything, and the tool has told it so.
    return undefined;
  }
}

function toolUse({ run, callsSince }: Followed, { lane, at, result }: EventOf<"tool_ended">): string {
  const state = lane === undefined ? run : laneOf(run, lane);
  const { name = "", arguments: json = "" } = state.visit?.calls[0] ?? {};
  const target = targetOf(json);
  const seconds = ((at - (callsSince.get(lane) ?? at)) / 1000).toFixed(1);
  return `${clipped(`${nameOfAgent(state)}: ${name}`, 200)} ${target ? `${code(target, 120)} ` : ""}(${seconds} s${result.isError ? ", failed" : ""})`;
}

function fileEdit({ change: { path, additions, deletions }, diff }: EventOf<"file_changed">): string {
  const body = diff.slice(Math.max(0, diff.indexOf("\n@@"))).split("\n", 500);
  const preview = body
    .filter((line) => /^[+-]/.test(line))
    .slice(0, PREVIEW.lines)
    .join("\n");
  return `${code(path)} +${additions} −${deletions}${preview ? `\n<pre>${clipped(preview, PREVIEW.characters)}</pre>` : ""}`;
}

/** A project tells how its own items stand, so their runs say less of that. */
function chatter(before: Followed, { run }: Followed, event: RunEvent): [Verbosity, string] | null {
  const ofState = run.errand ? "all" : "normal";
  if (event.type === "tool_ended") return ["all", toolUse(before, event)];
  if (event.type === "file_changed") return ["edits", fileEdit(event)];
  if (event.lane !== undefined) return null;
  if (event.type === "step_entered") return [ofState, clipped(currentStep(run)?.label ?? "", 200)];
  if (event.type === "proof_recorded") return [ofState, `Proof: ${event.proof.verdict}`];
  if (event.type === "run_cancelled") return [ofState, "Cancelled"];
  return event.type === "model_retrying" && event.attempt === 1
    ? [ofState, `The model failed, and is tried again. ${clipped(event.message, 300)}`]
    : null;
}

function ending(run: RunState, event: RunEvent, pages: string | null): Said[] {
  const told = (news: string, paragraphs: string[]): Said[] =>
    report(taskHeading(run, news), [...paragraphs, ...taskLink(run, pages)].filter(Boolean).join("\n\n"), {
      at: event.at,
      taskId: run.id,
    });
  if (event.type === "run_failed") return told("has stopped", [event.error.message]);
  if (event.type !== "run_completed") return [];
  return told("is complete", [
    ...changeText(run),
    run.branch ? `Branch: ${run.branch}` : "",
    run.pullRequest?.url ?? "",
  ]);
}

/** All that one event of a task gives to tell, apart from what it waits for. */
export function taskNews(before: Followed, after: Followed, event: RunEvent, pages: string | null): Said[] {
  const { run } = after;
  const [level, html] = chatter(before, after, event) ?? [];
  if (level) return [{ level, html: `${bold(run.name)} ${html}`, at: event.at, taskId: run.id }];
  return run.errand || event.lane !== undefined ? [] : ending(run, event, pages);
}
