"use client";

import type { BatchSummary } from "@proofloop/engine/protocol";
import { useQuery } from "@tanstack/react-query";
import { Layers } from "lucide-react";
import Link from "next/link";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { api } from "../client/api.ts";
import { formatAge } from "../client/format.ts";
import { LIST_REFRESH_MS } from "../client/refresh.ts";
import { Shell } from "../shell/shell.tsx";
import { ButtonLink } from "../ui/button.tsx";
import { CopyLine } from "../ui/copy-line.tsx";
import { NotLoaded, Placeholder } from "../ui/placeholder.tsx";
import { ErrorNote } from "../ui/state.tsx";
import { describeCounts, endedOf, ProgressBar, totalOf } from "./progress.tsx";

const PAGE_SIZE = 50;

function HowToStart({ title }: { title: string }): ReactNode {
  return (
    <Placeholder icon={<Layers />} title={title}>
      <p>A batch queues up to 1,000 tasks and runs them unattended. List them in a JSONL or YAML file, then run:</p>
      <div className="w-full text-left text-ink">
        <CopyLine label="Copy the command">proofloop batch FILE</CopyLine>
      </div>
      <p>
        In a clone of Proofloop, that is <code className="block">npm run -s proofloop -- batch FILE</code>
      </p>
      <p>
        Or send them to{" "}
        <Link href="/docs/api#postBatches" className="link">
          the API
        </Link>
        , with a token from{" "}
        <Link href="/account" className="link">
          your account
        </Link>
        .
      </p>
    </Placeholder>
  );
}

function BatchTable({ batches, now }: { batches: BatchSummary[]; now: number }): ReactNode {
  return (
    <table className="w-full whitespace-nowrap tabular-nums wide:[&_:is(td,th)]:px-3">
      <thead>
        <tr className="caption border-b text-left *:px-2 *:py-1.5 *:font-medium">
          <th>Batch</th>
          <th className="max-wide:hidden">Tasks</th>
          <th>Progress</th>
          <th className="text-right">Ended</th>
          <th className="text-right">Age</th>
        </tr>
      </thead>
      <tbody>
        {batches.map(({ id, title, counts, createdAt }) => (
          <tr key={id} className="relative border-b *:px-2 *:py-2 hover:bg-panel">
            <td className="w-full max-w-0 truncate">
              <Link href={`/batches/${id}`} prefetch={false} className="font-medium after:absolute after:inset-0">
                {title}
              </Link>
            </td>
            <td className="text-muted max-wide:hidden">{describeCounts(counts)}</td>
            <td className="min-w-20 wide:min-w-56">
              <ProgressBar counts={counts} />
            </td>
            <td className="text-right text-muted">
              {endedOf(counts)} of {totalOf(counts)}
            </td>
            <td className="text-right text-faint">
              <time dateTime={new Date(createdAt).toISOString()}>{formatAge(now - createdAt)}</time>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function BatchPages({ cursor }: { cursor: string | undefined }): ReactNode {
  const { data, error, refetch, dataUpdatedAt } = useQuery(
    api.batches.queryOptions({ cursor, limit: PAGE_SIZE }, { refetchInterval: LIST_REFRESH_MS }),
  );
  if (!data) return <NotLoaded what="the batches" error={error} retry={refetch} />;
  if (data.batches.length === 0) return <HowToStart title={cursor ? "No older batches" : "No batches yet"} />;
  return (
    <>
      <BatchTable batches={data.batches} now={dataUpdatedAt} />
      <div className="flex flex-col items-center gap-3 p-4">
        <ErrorNote error={error} />
        {data.nextCursor && (
          <ButtonLink href={`/batches?cursor=${encodeURIComponent(data.nextCursor)}`}>Older batches</ButtonLink>
        )}
      </div>
    </>
  );
}

export function BatchListPage(): ReactNode {
  const cursor = useSearchParams().get("cursor") ?? undefined;
  return (
    <Shell title="Batches">
      <div className="flex h-full flex-col">
        <div className="flex h-9 shrink-0 items-center justify-between border-b px-2 wide:px-3">
          <h1 className="font-medium">Batches</h1>
          {cursor && <ButtonLink href="/batches">Newest batches</ButtonLink>}
        </div>
        <div key={cursor} className="min-h-0 flex-1 overflow-y-auto">
          <BatchPages cursor={cursor} />
        </div>
      </div>
    </Shell>
  );
}
