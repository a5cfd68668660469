import type { Attention } from "@proofloop/engine/protocol";
import { useQuery } from "@tanstack/react-query";
import { Inbox } from "lucide-react";
import Link from "next/link";
import { usePathname, useRouter } from "next/navigation";
import { type ReactNode, useEffect } from "react";
import { api, queryClient } from "../client/api.ts";
import { useIsVisible } from "../client/browser.ts";
import { INBOX } from "../history/address.ts";
import { markWatched, newsKey, notificationState, notify } from "./notifications.ts";

const POLL_MS = 3000;

/** Outlives a move to another page. Null until the first answer, which is no news: it was so before the tab opened. */
let heard: { first: Attention; last: Attention } | null = null;

function hear(attention: Attention, open: (path: string) => void): void {
  const { first, last } = heard ?? { first: attention, last: attention };
  heard = { first, last: attention };
  const known = last.news.map(newsKey);
  void notify(
    attention.news.filter((task) => task.changedAt >= first.changedAt && !known.includes(newsKey(task))),
    open,
  );
  if (attention.changedAt === last.changedAt) return;
  void queryClient.invalidateQueries(api.history.queryFilter());
  void queryClient.invalidateQueries(api.historyPeriods.queryFilter());
}

/** Asks again and again, because a stream in each tab would use up the six connections that a browser allows. */
export function InboxLink({ className, isCurrent }: { className: string; isCurrent: boolean }): ReactNode {
  const router = useRouter();
  const pathname = usePathname();
  // Read anew when the tab is left, since another tab or page may have turned notifications on.
  const isListening = useIsVisible() || notificationState() === "on";
  const { data } = useQuery(
    api.attention.queryOptions(undefined, { refetchInterval: POLL_MS, refetchIntervalInBackground: isListening }),
  );
  useEffect(() => {
    if (data) hear(data, router.push);
  }, [data, router]);
  useEffect(() => markWatched(pathname), [pathname]);
  const waiting = data?.waiting ?? 0;
  const shown = waiting > 99 ? "99+" : waiting;
  return (
    <Link
      href={INBOX}
      aria-label={waiting > 0 ? `Needs you: ${shown}` : "Needs you"}
      title="Needs you"
      aria-current={isCurrent ? "page" : undefined}
      className={`relative ${className}`}
    >
      <Inbox />
      {waiting > 0 && (
        <span className="absolute -top-0.5 -right-0.5 min-w-3.5 rounded-full bg-attention px-1 text-center text-[10px] leading-3.5 font-semibold text-[#17181c] tabular-nums">
          {shown}
        </span>
      )}
    </Link>
  );
}
