import type { LoopInput } from "@proofloop/engine/protocol";
import { type ReactNode, useState } from "react";
import { Markdown } from "../../ui/markdown.tsx";
import { Sentence } from "../../ui/sentence.tsx";

/** Of the input as JSON. A longer one starts cut short. */
const SHORT_CHARACTERS = 900;

function Value({ value }: { value: LoopInput[string] }): ReactNode {
  if (typeof value === "string") return <Markdown>{value}</Markdown>;
  if (!Array.isArray(value) || value.length === 0)
    return <code className="text-xs wrap-anywhere">{JSON.stringify(value)}</code>;
  return (
    <ul className="list-disc space-y-0.5 pl-4 marker:text-faint">
      {[...value.entries()].map(([place, item]) => (
        <li key={place}>{typeof item === "string" ? <Sentence>{item}</Sentence> : <Value value={item} />}</li>
      ))}
    </ul>
  );
}

/** A team's file may give its tools any parameters, so each is shown by its name. */
export function HandOffInput({ input }: { input: LoopInput }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const fields = Object.entries(input);
  const isLong = JSON.stringify(input).length > SHORT_CHARACTERS;
  if (fields.length === 0) return null;
  return (
    <>
      <dl className={`space-y-1.5 ${isLong && !isOpen ? "max-h-40 overflow-clip mask-b-from-70%" : ""}`}>
        {fields.map(([name, value]) => (
          <div key={name}>
            <dt className="caption wrap-anywhere">{name}</dt>
            <dd className="[&_p]:whitespace-pre-line">
              <Value value={value} />
            </dd>
          </div>
        ))}
      </dl>
      {isLong && (
        <button
          type="button"
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
          className="link min-h-6 self-start text-xs text-muted"
        >
          {isOpen ? "Show less" : "Show all"}
        </button>
      )}
    </>
  );
}
