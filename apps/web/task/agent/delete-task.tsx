import type { RunState } from "@proofloop/engine/core";
import { Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { api, client, queryClient } from "../../client/api.ts";
import { IconButton } from "../../ui/button.tsx";
import { Confirm } from "../../ui/confirm.tsx";

export function DeleteTask({ state: { id, name, belonging } }: { state: RunState }): ReactNode {
  const router = useRouter();
  const remove = async (): Promise<void> => {
    await client.remove.mutate({ id });
    // Or the next page would list the task until its first reading.
    queryClient.removeQueries(api.tasks.queryFilter());
    queryClient.removeQueries(api.batch.queryFilter());
    router.replace(belonging.batchId ? `/batches/${belonging.batchId}` : "/history");
  };
  return (
    <Confirm
      title={`Delete ${name}?`}
      consequence="Its transcript, its proof, its copy of the change and the notes that it left in memory are gone for good. A delivered branch stays."
      action="Delete for good"
      onConfirm={remove}
    >
      <IconButton label="Delete the task" className="-mr-1.5">
        <Trash2 />
      </IconButton>
    </Confirm>
  );
}
