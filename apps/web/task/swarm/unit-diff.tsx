import type { FileStep } from "@proofloop/engine/core";
import type { Checkpoint } from "@proofloop/engine/protocol";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { FileDiff } from "lucide-react";
import type { ReactNode } from "react";
import { NotLoaded, Placeholder } from "../../ui/placeholder.tsx";
import { reveal } from "../../ui/reveal.ts";
import { goToSwarm } from "../place.ts";
import { ChangeLetter } from "../review/change-letter.tsx";
import { comparisonQuery } from "../review/comparison.ts";
import { Diff } from "../review/diff.tsx";
import { imageTypeOf } from "../review/image-change.tsx";
import { standInFor } from "../review/stand-in.tsx";

function StepDiff({ taskId, step, binary }: { taskId: string; step: FileStep; binary: boolean }): ReactNode {
  const { data, error, refetch } = useQuery({
    ...comparisonQuery(taskId, step.before?.blob, step.after?.blob),
    placeholderData: keepPreviousData,
  });
  if (!data) return <NotLoaded what="the file" error={error} retry={refetch} />;
  const { before, after } = data;
  const entry = { ...step, binary, size: after?.size ?? 0, additions: 0, deletions: 0 };
  const imageType = binary ? imageTypeOf(entry) : undefined;
  return (
    standInFor({ taskId, entry, comparison: data, imageType, collapse: null, onShow() {} }) ?? (
      <Diff path={step.path} before={before?.text ?? ""} after={after?.text ?? ""} isSplit={false} />
    )
  );
}

interface UnitDiffProps {
  taskId: string;
  changes: FileStep[];
  /** Those of the unit's lane. */
  files: Checkpoint;
  chosen: string | null;
}

/** What one unit has changed, against the files that it started from. */
export function UnitDiff({ taskId, changes, files, chosen }: UnitDiffProps): ReactNode {
  const shown = changes.find(({ path }) => path === chosen) ?? changes[0];
  if (!shown) return <Placeholder icon={<FileDiff />} title="This unit has changed no file" />;
  return (
    <div className="flex h-full flex-col">
      <ul aria-label="Files of the unit" className="flex shrink-0 gap-0.5 overflow-x-auto p-1.5">
        {changes.map((step) => (
          <li key={step.path} ref={step === shown ? reveal : undefined}>
            <button
              type="button"
              aria-current={step === shown}
              onClick={() => goToSwarm({ file: step.path })}
              className="flex h-6 items-center gap-1.5 rounded-md border border-transparent px-2 font-mono text-xs whitespace-nowrap text-muted hover:text-ink aria-[current=true]:border-edge aria-[current=true]:text-ink"
            >
              <ChangeLetter entry={step} />
              {step.path}
            </button>
          </li>
        ))}
      </ul>
      <div className="min-h-0 flex-1">
        <StepDiff key={shown.path} taskId={taskId} step={shown} binary={files.get(shown.path)?.binary ?? false} />
      </div>
    </div>
  );
}
