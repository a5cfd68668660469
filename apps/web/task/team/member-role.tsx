import { type Loop, subscribersOf } from "@proofloop/engine/core";
import type { LoopAgent } from "@proofloop/engine/protocol";
import type { ReactNode } from "react";
import { Output } from "../../ui/output.tsx";
import { Sentence } from "../../ui/sentence.tsx";
import { Bullets } from "../agent/card.tsx";

const names = new Intl.ListFormat("en");

/** A member as its team's file describes it. */
export function MemberRole({ member, team }: { member: LoopAgent; team: Loop["team"] }): ReactNode {
  const { name, subscribesTo, tools, starts, closes, executor, prompt } = member;
  const calls = tools.map((tool) => {
    const woken = names.format(subscribersOf(team, name, tool.name)) || "nobody";
    return `\`${tool.name}(${tool.params.map((param) => param.name).join(", ")})\` wakes ${woken}. ${tool.description ?? ""}`;
  });
  const duties = [
    starts && "It gets the goal.",
    closes && "It alone signs off, which the engine refuses while the proof fails.",
    executor && `Its turns are taken by \`${executor}\`.`,
  ].filter(Boolean);
  return (
    <div className="space-y-4 p-3">
      {duties.length > 0 && (
        <p>
          <Sentence>{duties.join(" ")}</Sentence>
        </p>
      )}
      <Bullets title="Subscribes to" items={subscribesTo.map((source) => `\`${source}\``)} />
      <Bullets title="Tools" items={calls} />
      {prompt && (
        <div className="space-y-1">
          <h3 className="caption">Prompt</h3>
          <Output label={`Prompt of the ${name}`}>{prompt}</Output>
        </div>
      )}
    </div>
  );
}
