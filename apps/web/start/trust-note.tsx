import type { TrustLevel } from "@proofloop/engine/protocol";
import { Lock } from "lucide-react";
import type { ReactNode } from "react";

/** Stands where the form would, for someone who may not start work. */
export function TrustNote({ trustLevel }: { trustLevel: TrustLevel }): ReactNode {
  return (
    <section aria-label="Trust level" className="flex flex-col gap-1 rounded-lg border border-edge bg-panel p-4">
      <h2 className="flex items-center gap-2 font-semibold">
        <Lock className="text-faint" />
        You can't start work
      </h2>
      <p className="text-muted">
        Your trust level is {trustLevel}, and a task changes code, which takes a builder or a shipper. Ask the server's
        owner to raise it.
      </p>
    </section>
  );
}
