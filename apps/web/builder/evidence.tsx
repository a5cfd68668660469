import { evidenceSummary } from "@proofloop/engine/core";
import { type Installed, LibraryListing, SKILL_FILE, type SkillTrial, WORKING_FILES } from "@proofloop/engine/protocol";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { send, useRest } from "../client/rest.ts";
import { Tick } from "../task/agent/card.tsx";
import { useWorkbench } from "../task/workbench-context.ts";
import { Button } from "../ui/button.tsx";
import { Markdown } from "../ui/markdown.tsx";
import { Sentence } from "../ui/sentence.tsx";
import { Badge } from "../ui/state.tsx";
import { FormFrame } from "./form-frame.tsx";
import { ForRepository, InstalledNote, install, ZipLink } from "./install.tsx";
import { type BuildProps, buildPath } from "./use-build.ts";

function Trial({
  trial: { title, prompt, expect, usesSkill, picked, holds, answers },
}: {
  trial: SkillTrial;
}): ReactNode {
  return (
    <article aria-label={title} className="card overflow-hidden wrap-anywhere">
      <div className="space-y-1 p-3">
        <div className="flex flex-wrap justify-between gap-x-3">
          <h3 className="font-medium">{title}</h3>
          <p className="flex gap-1.5 text-muted">
            <Tick holds={holds} label={holds ? "Right" : "Wrong"} />
            {usesSkill ? "Needs the skill." : "Unrelated."} The registry picks {picked ?? "none"}.
          </p>
        </div>
        <Sentence>{prompt}</Sentence>
        {answers && (
          <p className="text-muted">
            Expected: <Sentence>{expect}</Sentence>
          </p>
        )}
      </div>
      {answers && (
        <div className="grid grid-cols-2 divide-x border-t bg-canvas">
          {(["without", "with"] as const).map((way) => (
            <div key={way} className="min-w-0 space-y-1 p-3">
              <h4 className="caption">{way === "with" ? "With" : "Without"} the skill</h4>
              <Markdown>{answers[way]}</Markdown>
            </div>
          ))}
        </div>
      )}
    </article>
  );
}

export function Evidence({ state, build: { about, evidence } }: BuildProps): ReactNode {
  const { open } = useWorkbench();
  const [installed, setInstalled] = useState<Installed | null>(null);
  const place = { name: about.name, path: buildPath(state) };
  const replace = useRest("/skills/library", LibraryListing).data?.skills.some(({ name }) => name === about.name);
  const forMe = useMutation({
    mutationFn: () => install(`${place.path}/install`, { replace }),
    onSuccess: setInstalled,
  });
  const again = useMutation({ mutationFn: () => send("POST", `${place.path}/back`, { step: state.visit?.step }) });
  const footer = (
    <>
      <InstalledNote installed={installed} />
      <ZipLink {...place} />
      <ForRepository {...place} repo={state.options.skill?.repo} onInstalled={setInstalled} />
      <Button look="primary" busy={forMe.isPending} onClick={() => forMe.mutate()}>
        {replace ? "Replace in my library" : "Install for me"}
      </Button>
    </>
  );
  const standing = evidence && (
    <p className="space-x-2">
      {evidence.isStale ? (
        <Badge tone="waiting">Stale</Badge>
      ) : (
        <Badge tone={evidence.passed ? "good" : "bad"}>{evidence.passed ? "Passes" : "Fails"}</Badge>
      )}
      <Sentence>
        {evidence.isStale ? "The files have changed since this was gathered." : evidenceSummary(evidence)}
      </Sentence>
    </p>
  );
  return (
    <FormFrame title="Evidence" about={standing} path={SKILL_FILE} footer={footer} error={forMe.error ?? again.error}>
      <div className="flex flex-wrap gap-1.5">
        {evidence?.isStale && (
          <Button look="primary" busy={again.isPending} onClick={() => again.mutate()}>
            Try it again
          </Button>
        )}
        <Button onClick={() => open(WORKING_FILES.validation)}>The validator's log</Button>
        <Button onClick={() => open(WORKING_FILES.companions)}>Companion skills</Button>
      </div>
      {[...(evidence?.trials.entries() ?? [])].map(([key, trial]) => (
        <Trial key={key} trial={trial} />
      ))}
    </FormFrame>
  );
}
