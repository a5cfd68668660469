import { useMutation } from "@tanstack/react-query";
import { ArrowRight } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { api } from "../client/api.ts";
import { Button } from "../ui/button.tsx";
import { ErrorNote, ScriptedBadge } from "../ui/state.tsx";

function useTour(): { start(): void; isBusy: boolean; error: { message: string } | null } {
  const router = useRouter();
  const tour = useMutation(api.startTour.mutationOptions({ onSuccess: ({ id }) => router.push(`/tasks/${id}`) }));
  return { start: () => tour.mutate(), isBusy: tour.isPending || tour.isSuccess, error: tour.error };
}

export function TourCard(): ReactNode {
  const { start, isBusy, error } = useTour();
  return (
    <section aria-label="Tour" className="flex flex-col gap-3 rounded-lg border border-edge bg-panel p-4">
      <div className="flex gap-x-8 gap-y-3 max-sm:flex-col sm:items-center">
        <div className="flex-1 space-y-1">
          <h2 className="flex items-center gap-2 text-base font-semibold">
            See it work, with no key <ScriptedBadge />
          </h2>
          <p className="text-muted">
            A scripted model fixes a bug in a small bundled repository. The engine and the checks are real: its first
            attempt is wrong, and the proof catches it.
          </p>
        </div>
        <Button look="primary" className="h-8 px-3" busy={isBusy} onClick={start}>
          Take the tour
          <ArrowRight />
        </Button>
      </div>
      <ErrorNote error={error} />
    </section>
  );
}

export function TourLink(): ReactNode {
  const { start, isBusy, error } = useTour();
  return (
    <>
      <p className="text-xs text-faint">
        New here?{" "}
        <button type="button" className="link text-muted" disabled={isBusy} onClick={start}>
          Take the tour
        </button>
        , where a scripted model gets caught by the proof.
      </p>
      <ErrorNote error={error} />
    </>
  );
}
