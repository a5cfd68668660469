import { hasEnded } from "@proofloop/engine/protocol";
import { CircleStop, Download, RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { api, client, queryClient } from "../client/api.ts";
import { limitsOf, textOf } from "../client/form-values.ts";
import { count } from "../client/format.ts";
import { useIsTrustedAs } from "../client/user.ts";
import type { BatchRow, BatchView } from "../server/trpc/batch-rows.ts";
import { Button, buttonClass } from "../ui/button.tsx";
import { Confirm } from "../ui/confirm.tsx";
import { TextField } from "../ui/field.tsx";

function show(batch: BatchView): void {
  queryClient.setQueryData(api.batch.queryKey({ id: batch.id }), batch);
}

/** Asks only for what some task stopped for the lack of. */
function RetryFields({ tasks }: { tasks: BatchRow[] }): ReactNode {
  const needsKey = tasks.some(({ waitsForKey, error }) => waitsForKey || error?.code === "provider_error");
  return (
    <>
      {tasks.some(({ error }) => error?.code === "budget_exceeded") && (
        <div className="flex gap-2.5">
          <TextField label="Tokens for each task" name="budget_limit" placeholder="Unchanged" />
          <TextField label="Dollars for each task" name="max_cost" placeholder="Unchanged" />
        </div>
      )}
      {needsKey && (
        <TextField
          label="API key"
          name="api_key"
          type="password"
          placeholder="Optional"
          hint="For these tasks alone, and never stored."
        />
      )}
    </>
  );
}

export function BatchActions({ batch: { id, tasks } }: { batch: BatchView }): ReactNode {
  const mayStart = useIsTrustedAs("builder");
  const open = tasks.filter(({ status }) => !hasEnded(status));
  const failed = tasks.filter(({ error, waitsForKey }) => waitsForKey || error?.recoverable);
  return (
    <div className="flex flex-wrap gap-1.5">
      {mayStart && failed.length > 0 && (
        <Confirm
          title={`Retry ${count(failed.length, "task")}?`}
          consequence="Each goes on from where it stopped, and keeps its work so far."
          fields={<RetryFields tasks={failed} />}
          action="Retry"
          look="primary"
          onConfirm={(form) =>
            client.retryBatch.mutate({ id, ...limitsOf(form), api_key: textOf(form, "api_key") }).then(show)
          }
        >
          <Button>
            <RotateCw />
            Retry the failed
          </Button>
        </Confirm>
      )}
      {open.length > 0 && (
        <Confirm
          title={`Cancel ${count(open.length, "task")}?`}
          consequence="Every task that has not ended stops, and keeps its work so far. Delivered branches stay."
          action="Cancel the batch"
          onConfirm={() => client.cancelBatch.mutate({ id }).then(show)}
        >
          <Button>
            <CircleStop />
            Cancel
          </Button>
        </Confirm>
      )}
      {["jsonl", "csv"].map((format) => (
        <a
          key={format}
          href={`/api/batches/${id}/results?format=${format}`}
          download
          aria-label={`Export as ${format.toUpperCase()}`}
          className={buttonClass()}
        >
          <Download />
          {format.toUpperCase()}
        </a>
      ))}
    </div>
  );
}
