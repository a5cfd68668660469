import { Digest } from "@proofloop/engine/protocol";
import { Sunrise, X } from "lucide-react";
import type { ReactNode } from "react";
import { count } from "../client/format.ts";
import { useRest } from "../client/rest.ts";
import { useStoredText } from "../client/storage.ts";
import { IconButton } from "../ui/button.tsx";
import { Sentence } from "../ui/sentence.tsx";
import { formatAmount, type ProjectProps, pathOf, When } from "./common.tsx";

const LISTED = 5;
const LISTS = { completed: "Completed", failed: "Failed", rolledBack: "Rolled back", documents: "Written" } as const;

/** All since it was last marked as read in this browser, or else the last day. */
export function Away({ project }: ProjectProps): ReactNode {
  const [readAt, setReadAt] = useStoredText(`digest:${project.id}`);
  const { data, isPlaceholderData } = useRest(pathOf(project, readAt ? `/digest?since=${readAt}` : "/digest"), Digest);
  const lists = (Object.keys(LISTS) as (keyof typeof LISTS)[]).filter((name) => data?.[name].length);
  if (!data || isPlaceholderData || lists.length === 0) return null;
  return (
    <section aria-label="While you were away" className="card space-y-2 p-3">
      <div className="flex items-start gap-2">
        <Sunrise className="mt-0.75 text-faint" />
        <div className="flex flex-1 flex-wrap gap-x-3">
          <h2 className="font-medium">While you were away</h2>
          <p className="text-faint">
            Since <When time={data.since} /> · {count(data.revisions, "revision")} · {formatAmount(data.spent)} ·{" "}
            {count(data.left, "item")} left
          </p>
        </div>
        <IconButton label="Mark as read" onClick={() => setReadAt(String(data.until + 1))}>
          <X />
        </IconButton>
      </div>
      <div className="grid gap-x-6 gap-y-2 wide:auto-cols-fr wide:grid-flow-col">
        {lists.map((name) => (
          <div key={name}>
            <h3 className="caption">{LISTS[name]}</h3>
            <ul>
              {[...data[name].entries()].slice(-LISTED).map(([place, { id, title, note }]) => (
                <li key={place} className="line-clamp-3">
                  <span className="text-faint">{id}</span> <Sentence>{note ? `${title}: ${note}` : title}</Sentence>
                </li>
              ))}
            </ul>
            {data[name].length > LISTED && <p className="text-faint">and {data[name].length - LISTED} before</p>}
          </div>
        ))}
      </div>
    </section>
  );
}
