import type { HistoryRow } from "@proofloop/engine/protocol";
import { RotateCw } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { client } from "../client/api.ts";
import { IconButton } from "../ui/button.tsx";
import { Confirm } from "../ui/confirm.tsx";

export function RunAgain({
  task: { id, title, model },
}: {
  task: Pick<HistoryRow, "id" | "title" | "model">;
}): ReactNode {
  const router = useRouter();
  return (
    <Confirm
      title="Run this task again?"
      consequence={`“${title}” starts as a new task, with its first message, its options and ${model}. The earlier task stays as it is.`}
      action="Run again"
      look="primary"
      onConfirm={async () => router.push(`/tasks/${(await client.runAgain.mutate({ id })).id}`)}
    >
      <IconButton
        label={`Run again: ${title}`}
        title="Run again"
        className="relative -my-1 align-middle group-focus-within:opacity-100 group-hover:opacity-100 pointer-fine:opacity-0"
      >
        <RotateCw />
      </IconButton>
    </Confirm>
  );
}
