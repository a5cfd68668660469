import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { send } from "../../client/rest.ts";
import { Button } from "../../ui/button.tsx";
import { Sentence } from "../../ui/sentence.tsx";
import { ErrorNote } from "../../ui/state.tsx";

interface StarterProps {
  title: string;
  children: string;
  /** The button's words, and the route that it posts to. Null where there is nothing to start. */
  action: { label: string; path: string } | null;
}

/** Stands in for a preview or a desktop that is not running. */
export function Starter({ title, children, action }: StarterProps): ReactNode {
  const start = useMutation({ mutationFn: (path: string) => send("POST", path) });
  return (
    <div className="flex h-full overflow-y-auto p-6">
      <div className="m-auto flex max-w-md flex-col items-center gap-3 text-center">
        <h2 className="text-base font-semibold">{title}</h2>
        <p className="text-muted">
          <Sentence>{children}</Sentence>
        </p>
        {action && (
          <Button look="primary" busy={start.isPending} onClick={() => start.mutate(action.path)}>
            {action.label}
          </Button>
        )}
        <ErrorNote error={start.error} />
      </div>
    </div>
  );
}
