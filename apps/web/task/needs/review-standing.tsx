import { currentProof, isProvingAgain, type RunState } from "@proofloop/engine/core";
import { CircleX, Eye, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { count } from "../../client/format.ts";
import { Sentence } from "../../ui/sentence.tsx";
import { Spinner } from "../../ui/state.tsx";
import { isBlockedByProtocol } from "../evidence/protocol-block.ts";
import { FileLink } from "../file-link.tsx";
import { useWorkbench } from "../workbench-context.ts";
import type { Choosing } from "./use-delivery-choice.ts";

const LISTED_FILES = 5;

/** Where a review stands, and what an approval would do about it. */
interface Standing {
  tone: "waiting" | "bad";
  icon: ReactNode;
  title: string;
  text: ReactNode;
}

function doubtsOf(state: RunState): string[] {
  const [proof, outcome] = [currentProof(state), state.visit?.from?.outcome];
  const doubts = [...(state.errand?.gates ?? [])];
  if (proof?.verdict === "disputed") doubts.push(`The proof is disputed. ${proof.findings[0]?.message ?? ""}`);
  if (proof?.verdict === "unchecked") doubts.push("No check has run on this change.");
  if (outcome === "rejected") doubts.push("The reviewer kept refusing this change. Its notes are above.");
  if (outcome === "refuted") doubts.push("The verifier could not confirm every claim, attempt after attempt.");
  return doubts;
}

function effectOf({ branch, prepared, pullRequest, errand }: RunState, { way }: Choosing, files: number): string {
  if (files === 0) {
    return branch
      ? "No change is left. Approving brings the branch in line with the base."
      : "No file has changed, so there will be no branch.";
  }
  const changed = `${count(files, "file")} changed.`;
  if (errand) return `${changed} Approving lets the autopilot merge it onto its project's branch.`;
  if (way === "patch" || !prepared?.base.origin) return `${changed} You get a patch, and nothing else is written.`;
  if (way === "branch") return `${changed} Approving ${branch ? "adds a commit to its branch" : "makes a new branch"}.`;
  if (!way) return changed;
  return `${changed} Approving ${pullRequest?.merged === false ? "updates its" : "opens a"} pull request.`;
}

function Failure({ state }: { state: RunState }): ReactNode {
  const { open, showOutput } = useWorkbench();
  const edit = state.edits.at(-1);
  const path = edit?.way === "base_update" ? undefined : edit?.paths[0];
  const then = state.options.review ? "and you review it again" : "and it is delivered once they pass";
  return (
    <>
      <p className="text-muted">
        A failing change is never delivered. Approving has the agent get the checks to pass, {then}.
      </p>
      <p className="flex gap-3 text-xs">
        <button type="button" className="link" onClick={() => showOutput("B")}>
          Show the output
        </button>
        {path && (
          <button type="button" className="link" onClick={() => open(path, { edit: true })}>
            Go back to your edit
          </button>
        )}
      </p>
    </>
  );
}

/** `files` counts as the tree does, with a rename as one. */
export function standingOf(state: RunState, choosing: Choosing, files: number): Standing {
  const way = state.edits.at(-1)?.way;
  const isNewBase = way === "base_update";
  const unresolved = choosing.offer?.unresolved ?? [];
  if (unresolved.length > 0) {
    const text = (
      <>
        <ul>
          {unresolved.slice(0, LISTED_FILES).map((path) => (
            <li key={path}>
              <FileLink path={path} isChanged />
            </li>
          ))}
        </ul>
        <p className="text-muted">Nothing is delivered until they are gone. Edit them out, or request changes.</p>
      </>
    );
    const title = `Conflict markers remain in ${count(unresolved.length, "file")}`;
    return { tone: "bad", icon: <TriangleAlert />, title, text };
  }
  const proof = currentProof(state);
  if (proof && isBlockedByProtocol(proof)) {
    const text = (
      <>
        <Sentence>{proof.findings.find(({ kind }) => kind === "protocol_blocks")?.message ?? ""}</Sentence>
        <p className="text-muted">It is not delivered as it is. Approving has the agent put that right.</p>
      </>
    );
    return { tone: "bad", icon: <CircleX />, title: "A protocol blocks this change", text };
  }
  if (proof?.verdict === "failed") {
    const cause = isNewBase ? " on the new base" : way ? " with your edit" : "";
    return { tone: "bad", icon: <CircleX />, title: `The checks fail${cause}`, text: <Failure state={state} /> };
  }
  if (isProvingAgain(state)) {
    const cause = isNewBase ? " on the new base" : way ? " after your edit" : "";
    const text = <p className="text-muted">You can approve now. It is delivered only if the checks pass.</p>;
    return { tone: "waiting", icon: <Spinner />, title: `Proving again${cause}`, text };
  }
  const doubts = doubtsOf(state);
  const text = (
    <>
      {doubts.map((doubt) => (
        <p key={doubt}>
          <Sentence>{doubt}</Sentence>
        </p>
      ))}
      <p className="text-muted">{effectOf(state, choosing, files)}</p>
    </>
  );
  const title = doubts.length > 0 ? "This change needs your judgement" : "Ready for your review";
  return { tone: "waiting", icon: <Eye />, title, text };
}
