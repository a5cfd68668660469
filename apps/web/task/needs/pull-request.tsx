import type { PullRequest } from "@proofloop/engine/protocol";
import { GitMerge, GitPullRequest } from "lucide-react";
import type { ReactNode } from "react";
import { client } from "../../client/api.ts";
import { useIsTrustedAs } from "../../client/user.ts";
import { Button, buttonClass } from "../../ui/button.tsx";
import { Confirm } from "../../ui/confirm.tsx";

export function PullRequestActions({
  id,
  pullRequest: { url, number, merged },
}: {
  id: string;
  pullRequest: PullRequest;
}): ReactNode {
  const mayMerge = useIsTrustedAs("shipper");
  return (
    <>
      <a href={url} target="_blank" rel="noreferrer" className={buttonClass()}>
        {merged ? <GitMerge className="text-good" /> : <GitPullRequest />}
        Pull request #{number}
        {merged && ", merged"}
      </a>
      {mayMerge && !merged && (
        <Confirm
          title={`Merge pull request #${number}?`}
          consequence="GitHub merges the commit that this task delivered. Proofloop can't take that back."
          action="Merge it"
          look="primary"
          onConfirm={() => client.merge.mutate({ id })}
        >
          <Button look="primary">Merge</Button>
        </Confirm>
      )}
    </>
  );
}
