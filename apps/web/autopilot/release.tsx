import { Release } from "@proofloop/engine/protocol";
import { GitMerge } from "lucide-react";
import { type ReactNode, useState } from "react";
import { count } from "../client/format.ts";
import { send } from "../client/rest.ts";
import { useIsTrustedAs } from "../client/user.ts";
import { Button, buttonClass } from "../ui/button.tsx";
import { Confirm } from "../ui/confirm.tsx";
import { CopyLine } from "../ui/copy-line.tsx";
import { type ProjectProps, pathOf } from "./common.tsx";

/** Holds the commit that was verified when the dialog opened, so that nothing which lands meanwhile is approved unseen. */
function Approved({ project }: ProjectProps): ReactNode {
  const [{ verified, mainBranch }] = useState(project);
  return (
    <>
      <input type="hidden" name="commit" value={verified ?? ""} />
      <CopyLine label="Copy the command that shows the change">{`git diff ${mainBranch ?? "main"}...${verified?.slice(0, 10)}`}</CopyLine>
    </>
  );
}

export function ReleaseButton({ project }: ProjectProps): ReactNode {
  const [url, setUrl] = useState<string | null>(null);
  const mayShip = useIsTrustedAs("shipper");
  const main = project.mainBranch ?? "main";
  const release = async (form: FormData): Promise<void> =>
    setUrl(
      Release.parse(await send("POST", pathOf(project, "/release"), { commit: form.get("commit") })).pullRequestUrl,
    );
  if (project.unreleased === 0 || !mayShip)
    return (
      url && (
        <a href={url} target="_blank" rel="noreferrer" className={buttonClass()}>
          Open the pull request
        </a>
      )
    );
  return (
    <Confirm
      title={`Approve ${count(project.unreleased, "item")} for ${main}?`}
      consequence={`${main} moves forward to this verified commit. On GitHub, a pull request is opened instead.`}
      fields={<Approved project={project} />}
      action="Approve"
      look="primary"
      onConfirm={release}
    >
      <Button>
        <GitMerge />
        Approve {count(project.unreleased, "item")}
      </Button>
    </Confirm>
  );
}
