import type { Overview } from "@proofloop/engine/protocol";
import { useIsFetching, useMutation } from "@tanstack/react-query";
import { ServerOff, ShieldOff } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api, refreshOverview } from "../client/api.ts";
import { capitalize } from "../client/format.ts";
import { useIsOwner } from "../client/user.ts";
import { Button } from "../ui/button.tsx";
import { CheckField } from "../ui/field.tsx";
import { Sentence } from "../ui/sentence.tsx";
import { ErrorNote } from "../ui/state.tsx";

/** Why there is no sandbox and how to get one, with the consent to go on without. */
export function SandboxChoices({ sandbox }: { sandbox: Overview["sandbox"] }): ReactNode {
  const [understands, setUnderstands] = useState(false);
  const consent = useMutation(api.consentToNoSandbox.mutationOptions({ onSuccess: refreshOverview }));
  const isChecking = useIsFetching(api.overview.queryFilter()) > 0;
  const isOwner = useIsOwner();
  const asksConsent = sandbox.kind === null && sandbox.mayConsent;
  const checkAgain = (
    <Button busy={isChecking} onClick={refreshOverview}>
      Check again
    </Button>
  );
  if (sandbox.noWorker) {
    return (
      <>
        <p className="text-muted">
          <Sentence>
            This server runs no task itself, and no worker has reported in the last minute. Tasks stay queued until one
            is started with `proofloop worker`.
          </Sentence>
        </p>
        <div>{checkAgain}</div>
      </>
    );
  }
  return (
    <>
      <dl className="space-y-2 empty:hidden">
        {sandbox.obstacles.map(({ kind, cause, fix }) => (
          <div key={kind}>
            <dt className="font-medium">{capitalize(kind)}</dt>
            <dd className="text-muted">
              <Sentence>{`${cause} ${fix}`}</Sentence>
            </dd>
          </div>
        ))}
      </dl>
      {!isOwner && <p className="text-muted">Only the server's owner can change this.</p>}
      {isOwner && !sandbox.mayConsent && (
        <p className="text-muted">
          <Sentence>The server's `PROOFLOOP_SANDBOX` setting decides this. Set it to `auto` and restart.</Sentence>
        </p>
      )}
      {asksConsent && (
        <div className="border-t border-edge pt-3">
          <CheckField checked={understands} onChange={(event) => setUnderstands(event.target.checked)}>
            I understand that with no sandbox, an agent's commands can read, change and send anything that my account on
            the server can, saved keys included.
          </CheckField>
        </div>
      )}
      <div className="flex flex-wrap gap-2">
        {checkAgain}
        {asksConsent && (
          <Button look="danger" disabled={!understands} busy={consent.isPending} onClick={() => consent.mutate(true)}>
            Go on without a sandbox
          </Button>
        )}
        {isOwner && sandbox.consented && (
          <Button busy={consent.isPending} onClick={() => consent.mutate(false)}>
            Withdraw consent
          </Button>
        )}
      </div>
      <ErrorNote error={consent.error} />
    </>
  );
}

export function SandboxSetup({ sandbox }: { sandbox: Overview["sandbox"] }): ReactNode {
  const blocksTasks = sandbox.kind === null;
  const Icon = sandbox.noWorker ? ServerOff : ShieldOff;
  const lack = sandbox.noWorker ? "No worker has reported" : "Tasks need a sandbox, and none works here";
  return (
    <section
      id="sandbox"
      aria-label="Sandbox"
      className={`flex flex-col gap-3 rounded-lg border p-4 ${blocksTasks ? "border-attention/50 bg-attention/6" : ""}`}
    >
      <h2 className="flex items-center gap-2 font-semibold">
        <Icon className={blocksTasks ? "text-waiting" : "text-bad"} />
        {blocksTasks ? lack : "Running without a sandbox"}
      </h2>
      <SandboxChoices sandbox={sandbox} />
    </section>
  );
}
