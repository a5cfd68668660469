import { FileText } from "lucide-react";
import type { ReactNode } from "react";
import { useWorkbench } from "../task/workbench-context.ts";
import { Button } from "../ui/button.tsx";
import { ErrorNote } from "../ui/state.tsx";

interface FormFrameProps {
  title: string;
  about: ReactNode;
  /** The file that holds what is shown. */
  path: string;
  faults?: string[];
  error?: { message: string } | null;
  footer: ReactNode;
  children: ReactNode;
}

/** One of the builder's pages, whose buttons stay in sight. */
export function FormFrame({
  title,
  about,
  path,
  faults = [],
  error = null,
  footer,
  children,
}: FormFrameProps): ReactNode {
  const { open } = useWorkbench();
  return (
    <section aria-label={title} className="flex h-full flex-col">
      <div className="relative min-h-0 flex-1 overflow-y-auto">
        <div className="mx-auto flex max-w-4xl flex-col gap-3 p-3 wide:p-5">
          <div className="flex flex-wrap items-center justify-between gap-x-3">
            <h2 className="text-xl font-semibold tracking-tight">{title}</h2>
            <Button look="quiet" onClick={() => open(path)}>
              <FileText />
              Edit {path.replace("context/", "")}
            </Button>
          </div>
          <div className="-mt-2 text-muted">{about}</div>
          <ErrorNote error={faults.length > 0 ? { message: faults.join("\n") } : null} />
          {children}
        </div>
      </div>
      <div className="space-y-2 border-t bg-panel px-3 py-2">
        <ErrorNote error={error} />
        <div className="flex flex-wrap items-center justify-end gap-2">{footer}</div>
      </div>
    </section>
  );
}
