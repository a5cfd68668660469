import { memo, type ReactNode } from "react";
import { baseName, capitalize, formatTime, formatTokens } from "../../client/format.ts";
import { Disclosure } from "../../ui/disclosure.tsx";
import type { ConversationMark } from "../log/conversations.ts";
import { ItemRow } from "./item-row.tsx";

const NEARLY_FULL = 0.7;

interface ConversationViewProps {
  conversation: ConversationMark;
  repo: string | undefined;
  isLatest: boolean;
}

function Heading({ conversation, isLatest }: Omit<ConversationViewProps, "repo">): ReactNode {
  const { agent, lane, model, window, tokens, startedAt } = conversation;
  const share = Math.min(1, tokens / window);
  return (
    <span className="flex min-w-0 flex-1 flex-col">
      <span className="flex items-baseline gap-2">
        <span className="min-w-0 flex-1 truncate font-medium">
          {capitalize(agent)}
          {lane && !lane.includes(":") && <span className="font-normal text-muted"> {lane}</span>}
        </span>
        <span className="text-xs whitespace-nowrap text-faint">{formatTime(startedAt)}</span>
      </span>
      {/* These reach under the chevron, to end where the items' sizes do. */}
      <span className="my-1 -mr-5 h-1 overflow-hidden rounded-full bg-edge">
        <span
          style={{ width: `${100 * share}%` }}
          className={`block h-full min-w-0.5 ${isLatest && share >= NEARLY_FULL ? "bg-attention" : "bg-muted"}`}
        />
      </span>
      <span className="-mr-5 flex gap-2 text-xs">
        <span className="min-w-0 flex-1 truncate text-faint" title={model}>
          {baseName(model)}
        </span>
        <span className="whitespace-nowrap text-muted tabular-nums" title="Tokens in its window">
          {formatTokens(tokens)} of {formatTokens(window)}
        </span>
      </span>
    </span>
  );
}

export const ConversationView = memo(function ConversationView({
  conversation,
  repo,
  isLatest,
}: ConversationViewProps): ReactNode {
  const { items, summary } = conversation;
  return (
    <div className="p-1.5">
      <Disclosure
        startsOpen={isLatest}
        className="items-start! rounded-md p-1.5 *:[svg]:mt-1"
        summary={<Heading conversation={conversation} isLatest={isLatest} />}
      >
        <ul aria-label={`Shown to the ${conversation.agent}`} className="mt-0.5 empty:hidden">
          {[...items.entries()].map(([place, item]) => (
            <li key={place}>
              <ItemRow item={item} repo={repo} summary={summary} />
            </li>
          ))}
        </ul>
        {items.length === 0 && <p className="px-1.5 text-xs text-faint">Its log does not say what it was shown.</p>}
      </Disclosure>
    </div>
  );
});
