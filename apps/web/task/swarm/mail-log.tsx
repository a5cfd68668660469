import type { Swarm } from "@proofloop/engine/core";
import { SENIOR } from "@proofloop/engine/protocol";
import { MessagesSquare } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "../../ui/button.tsx";
import { Placeholder } from "../../ui/placeholder.tsx";
import { FollowedLog } from "../crew/followed-log.tsx";
import { MailView } from "./mail-view.tsx";

const PAGE = 200;

function Messages({ mail, lanes }: Pick<Swarm, "mail" | "lanes">): ReactNode {
  // Counted from the start, so that a new message takes none away from under the reader.
  const [first, setFirst] = useState(Math.max(0, mail.length - PAGE));
  return (
    <FollowedLog label="Message log">
      {() => (
        <div className="divide-y">
          {first > 0 && (
            <Button look="quiet" className="w-full rounded-none!" onClick={() => setFirst(Math.max(0, first - PAGE))}>
              Show earlier ones
            </Button>
          )}
          {mail.slice(first).map((each) => {
            const lane = `${SENIOR}:${each.from === SENIOR ? each.replyTo : each.id}`;
            return <MailView key={each.id} mail={each} seniorLane={lanes.has(lane) ? lane : undefined} />;
          })}
        </div>
      )}
    </FollowedLog>
  );
}

export function MailLog({ mail, lanes }: Pick<Swarm, "mail" | "lanes">): ReactNode {
  if (mail.length > 0) return <Messages mail={mail} lanes={lanes} />;
  return (
    <Placeholder icon={<MessagesSquare />} title="No messages yet">
      What the agents ask and tell each other shows here. Choose a unit above to follow its agent, or to ask it
      something.
    </Placeholder>
  );
}
