import { type LoopInput, SIGN_OFF, Summons } from "@proofloop/engine/protocol";
import { ArrowRight } from "lucide-react";
import { memo, type ReactNode } from "react";
import { formatTime } from "../../client/format.ts";
import { Sentence } from "../../ui/sentence.tsx";
import { Badge, type Tone } from "../../ui/state.tsx";
import { Tick } from "../agent/card.tsx";
import { TestNames } from "../evidence/findings.tsx";
import type { HandOff } from "../log/entries.ts";
import { HandOffInput } from "./hand-off-input.tsx";
import { MemberLink } from "./member-link.tsx";

const SUMMONSES: Record<Summons, { label: string; tone: Tone; why(input: LoopInput): string }> = {
  goal: { label: "Goal", tone: "neutral", why: () => "The loop starts." },
  refused: { label: "Sign-off refused", tone: "bad", why: () => "The proof fails, so the loop goes on." },
  task_stuck: {
    label: "Replan",
    tone: "waiting",
    why: ({ task, failures }) => `This task is not done after ${failures} iterations: ${task}`,
  },
  stalled: {
    label: "Replan",
    tone: "waiting",
    why: ({ handOffs }) => `The last ${handOffs} hand-offs changed no file and finished no task.`,
  },
  turn_failed: {
    label: "Turn failed",
    tone: "waiting",
    why: ({ agent, cause }) => `The turn of the ${agent} ended with no hand-off. ${cause}`,
  },
  tasks_done: { label: "Last check", tone: "neutral", why: () => "No task is open. Is the goal met?" },
  message: { label: "Your message", tone: "neutral", why: () => "You have written to the team." },
  resumed: { label: "Resumed", tone: "neutral", why: () => "The loop had stopped with nobody's turn due." },
};

/** A snapshot's file may hold a reason that this version does not know. */
function summonsOf({ from, tool }: HandOff): (typeof SUMMONSES)[Summons] | undefined {
  const reason = from === null ? Summons.safeParse(tool).data : undefined;
  return reason && SUMMONSES[reason];
}

function Parties({ handOff: { from, to, tool } }: { handOff: HandOff }): ReactNode {
  return (
    <>
      {from === null ? <span className="font-medium">the engine</span> : <MemberLink name={from} />}
      {(to.length > 0 || tool === SIGN_OFF) && <ArrowRight role="img" aria-label="to" className="size-3! text-faint" />}
      {to.map((name) => (
        <MemberLink key={name} name={name} />
      ))}
      {tool === SIGN_OFF && <span className="font-medium">the proof</span>}
    </>
  );
}

interface HandOffCardProps {
  handOff: HandOff;
  /** Sets it off from an agent's own words. */
  isBoxed?: boolean;
}

export const HandOffCard = memo(function HandOffCard({ handOff, isBoxed = false }: HandOffCardProps): ReactNode {
  const { from, tool, input, at, effect, finding } = handOff;
  const summons = summonsOf(handOff);
  const frame = summons?.tone === "bad" ? "border-bad/40 bg-bad/5" : summons ? "" : "bg-raised";
  return (
    <article
      aria-label={summons?.label ?? `${tool} of the ${from}`}
      className={`flex flex-col gap-0.5 px-3 py-1.5 *:not-first:last:mb-0.5 ${isBoxed ? `my-2 rounded-lg border ${frame}` : "border-b"}`}
    >
      <div className="flex min-h-6 flex-wrap items-center gap-x-1.5 text-xs">
        <Parties handOff={handOff} />
        <span className="ml-1 flex min-w-0 *:max-w-full *:overflow-hidden">
          <Badge tone={summons?.tone}>{summons?.label ?? tool}</Badge>
        </span>
        <span className="ml-auto text-faint">{formatTime(at)}</span>
      </div>
      {summons ? (
        <div className="text-muted">
          <Sentence>{[summons.why(input), finding?.message ?? []].flat().join(" ")}</Sentence>
          {finding && <TestNames tests={finding.tests} />}
        </div>
      ) : (
        <HandOffInput input={input} />
      )}
      {effect && (
        <p className="mt-1 flex gap-1.5 text-xs/5 text-muted">
          <Tick holds={effect.isGood} label={effect.isGood ? "Done" : "Failed"} />
          {effect.text}
        </p>
      )}
    </article>
  );
});
