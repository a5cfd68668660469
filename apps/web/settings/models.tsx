import type { Overview } from "@proofloop/engine/protocol";
import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, refreshOverview } from "../client/api.ts";
import { Connections } from "../start/connections.tsx";
import { Button } from "../ui/button.tsx";
import { ModelPicker } from "../ui/model-picker.tsx";
import { ErrorNote } from "../ui/state.tsx";

function DefaultModel(): ReactNode {
  const { data: preferred, error, refetch } = useQuery(api.preferredModel.queryOptions());
  const save = useMutation(
    api.preferModel.mutationOptions({ onSuccess: () => Promise.all([refetch(), refreshOverview()]) }),
  );
  return (
    <fieldset className="flex min-w-0 flex-col gap-1">
      <legend className="mb-1 text-xs font-medium text-muted">Your default model</legend>
      <div className="flex items-center gap-2">
        <div className="max-w-sm min-w-0 flex-1">
          <ModelPicker value={preferred ?? ""} onChange={(model) => save.mutate({ model: model || null })} />
        </div>
        {preferred && (
          <Button look="quiet" busy={save.isPending} onClick={() => save.mutate({ model: null })}>
            Reset
          </Button>
        )}
      </div>
      <p className="text-xs text-faint">For each task of yours that names no model, from the API too.</p>
      <ErrorNote error={save.error ?? error} />
    </fieldset>
  );
}

export function Models({ overview: { providers } }: { overview: Overview }): ReactNode {
  return (
    <div className="flex flex-col gap-3">
      <Connections providers={providers} title="Keys and models" />
      {providers.length > 0 && <DefaultModel key={providers.length} />}
    </div>
  );
}
