import type { PersonEdit } from "@proofloop/engine/protocol";
import { UserRoundPen } from "lucide-react";
import type { ReactNode } from "react";
import { count } from "../../client/format.ts";
import { Disclosure } from "../../ui/disclosure.tsx";
import { Output } from "../../ui/output.tsx";
import { FileLink } from "../file-link.tsx";
import { EDIT_VERBS } from "../log/checkpoints.ts";
import { DETAILS, ROW } from "./tool-card.tsx";

const PATHS_SHOWN = 20;

/** A person's own change, with the diff that the agents are shown. */
export function EditCard({ edit: { way, paths, diff } }: { edit: PersonEdit }): ReactNode {
  return (
    <Disclosure
      className={ROW}
      summary={
        <>
          <UserRoundPen className="text-faint" />
          <span className="shrink-0">{EDIT_VERBS[way]}</span>
          <span className="min-w-0 flex-1 truncate font-mono text-xs text-ink">
            {paths.length === 1 ? paths[0] : count(paths.length, "file")}
          </span>
        </>
      }
    >
      <div className={DETAILS}>
        <div className="flex flex-wrap gap-x-3 gap-y-1.5">
          {paths.slice(0, PATHS_SHOWN).map((path) => (
            <FileLink key={path} path={path} />
          ))}
          {paths.length > PATHS_SHOWN && (
            <span className="text-xs text-faint">and {paths.length - PATHS_SHOWN} more</span>
          )}
        </div>
        {diff !== "" && <Output label="What the agent is told">{diff}</Output>}
      </div>
    </Disclosure>
  );
}
