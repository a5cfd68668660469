import { CloudOff } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./button.tsx";
import { Spinner } from "./state.tsx";

interface PlaceholderProps {
  icon: ReactNode;
  title: string;
  children?: ReactNode;
}

/** Fills a pane that has nothing else to show, and says why. */
export function Placeholder({ icon, title, children }: PlaceholderProps): ReactNode {
  return (
    <div className="flex h-full flex-col items-center justify-center gap-2 p-6 text-center">
      <span className="text-faint *:size-5!">{icon}</span>
      <h2 className="font-medium">{title}</h2>
      <div className="flex max-w-sm flex-col items-center gap-3 text-muted wrap-anywhere">{children}</div>
    </div>
  );
}

export function Loading({ what }: { what: string }): ReactNode {
  return (
    <div role="status" className="flex h-full items-center justify-center gap-2 p-6 text-faint">
      <Spinner />
      Loading {what}…
    </div>
  );
}

interface NotLoadedProps {
  what: string;
  error: { message: string } | null;
  retry(): void;
}

/** Stands for what is on its way, or has failed to come. */
export function NotLoaded({ what, error, retry }: NotLoadedProps): ReactNode {
  if (!error) return <Loading what={what} />;
  return (
    <Placeholder icon={<CloudOff />} title={`Could not load ${what}`}>
      <p role="alert">{error.message}</p>
      <Button className="text-ink" onClick={() => retry()}>
        Try again
      </Button>
    </Placeholder>
  );
}
