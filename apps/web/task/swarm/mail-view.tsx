import { ALL, ENGINE, type Mail, PERSON, SENIOR, type SentMail } from "@proofloop/engine/protocol";
import { ArrowRight } from "lucide-react";
import { memo, type ReactNode } from "react";
import { formatTime } from "../../client/format.ts";
import { Sentence } from "../../ui/sentence.tsx";
import { Badge } from "../../ui/state.tsx";
import { UnitLink } from "./unit-link.tsx";

const TYPES: Record<Mail["type"], string> = {
  query: "Question",
  request: "Request",
  response: "Answer",
  notify: "Notice",
  observation: "Observation",
};

/** Those who have no lane under their own name. */
const OTHERS = new Map([
  [PERSON, "you"],
  [ALL, "everyone"],
  [ENGINE, "the engine"],
  [SENIOR, "the senior"],
]);

function Party({ name, seniorLane }: { name: string; seniorLane: string | undefined }): ReactNode {
  const other = OTHERS.get(name);
  if (name === SENIOR && seniorLane) return <UnitLink id={seniorLane}>{other}</UnitLink>;
  return other ? <span className="font-medium">{other}</span> : <UnitLink id={name} />;
}

interface MailViewProps {
  mail: SentMail;
  /** The lane in which the senior has dealt with it. */
  seniorLane?: string;
  /** Sets it off from an agent's own words. */
  isBoxed?: boolean;
}

export const MailView = memo(function MailView({ mail, seniorLane, isBoxed = false }: MailViewProps): ReactNode {
  return (
    <div className={`px-3 py-2 ${isBoxed ? "my-2 rounded-lg border" : ""}`}>
      <div className="flex min-h-6 flex-wrap items-center gap-x-1.5 text-xs">
        <Party name={mail.from} seniorLane={seniorLane} />
        <ArrowRight role="img" aria-label="to" className="size-3! text-faint" />
        <Party name={mail.to} seniorLane={seniorLane} />
        <span className="ml-1 flex">
          <Badge>{mail.interface === undefined ? TYPES[mail.type] : "Interface changed"}</Badge>
        </span>
        {mail.interface !== undefined && <code className="wrap-anywhere">{mail.interface}</code>}
        <span className="ml-auto text-faint">{formatTime(mail.at)}</span>
      </div>
      <p className="text-muted">
        <Sentence>{mail.text}</Sentence>
      </p>
    </div>
  );
});
