import type { ReactNode } from "react";
import { Bullets } from "../task/agent/card.tsx";
import { ClaimsCard } from "../task/agent/submission-cards.tsx";
import { Markdown } from "../ui/markdown.tsx";
import { Sentence } from "../ui/sentence.tsx";
import { Badge } from "../ui/state.tsx";
import { type ProjectProps, TaskLink, When } from "./common.tsx";

export function Qa({ project: { qa } }: ProjectProps): ReactNode {
  return (
    <>
      <p className="text-muted">
        Every tenth tick looks for circular work and bottlenecks, and has new claims tested. Passes so far: {qa.passes}.
      </p>
      {qa.findings.map(({ key, kind, message, recommendation }) => (
        <p key={key} className="space-x-2">
          <Badge tone="waiting">{kind === "circular" ? "Circular work" : "Bottleneck"}</Badge>
          <Sentence>{`${message} ${recommendation}`}</Sentence>
        </p>
      ))}
      {qa.reports.map(({ at, taskId, summary, claims, recommendations }) => (
        <article key={taskId} className="max-w-3xl space-y-2 border-t pt-3">
          <h2 className="flex gap-3">
            <span className="font-medium">QA report</span>
            <When time={at} />
            <TaskLink id={taskId} />
          </h2>
          <Markdown>{summary}</Markdown>
          {claims.length > 0 && <ClaimsCard claims={claims} />}
          <Bullets title="Recommended" items={recommendations} />
        </article>
      ))}
    </>
  );
}
