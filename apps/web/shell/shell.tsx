"use client";

import { useQuery } from "@tanstack/react-query";
import { Cpu, ServerOff, ShieldOff } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { api } from "../client/api.ts";
import { ActivityBar } from "./activity-bar.tsx";
import { SandboxItem, StatusItem } from "./status-item.tsx";

interface ShellProps {
  title: string;
  /** The page's own buttons in the activity bar. */
  tools?: ReactNode;
  /** Replaces the installation's facts in the status bar. */
  status?: ReactNode;
  children: ReactNode;
}

function NoSandboxLabel(): ReactNode {
  return (
    <aside aria-label="No sandbox" className="flex gap-2 border-b bg-bad/8 px-3 py-1 text-xs text-bad">
      <ShieldOff className="mt-0.5" />
      <p>
        <strong className="font-semibold">No sandbox.</strong> Commands run directly on the server, with its files and
        its network.{" "}
        <Link href="/#sandbox" className="underline underline-offset-2">
          Get a sandbox
        </Link>
      </p>
    </aside>
  );
}

/** What every page but the sign-in has around it. */
export function Shell({ title, tools, status, children }: ShellProps): ReactNode {
  const { data: overview } = useQuery(api.overview.queryOptions());
  return (
    <div className="flex h-dvh flex-col overflow-hidden">
      <title>{`${title} · Proofloop`}</title>
      {overview?.sandbox.kind === "none" && <NoSandboxLabel />}
      <div className="flex min-h-0 flex-1 max-wide:flex-col">
        <ActivityBar>{tools}</ActivityBar>
        <main className="relative min-h-0 min-w-0 flex-1">{children}</main>
      </div>
      <footer className="flex min-h-6.5 shrink-0 flex-wrap items-center gap-x-4 border-t bg-panel px-3 py-0.5 text-xs text-muted">
        {status ??
          (overview && (
            <>
              {overview.sandbox.noWorker ? (
                <StatusItem icon={<ServerOff />} title="Where commands run" className="text-bad">
                  No worker
                </StatusItem>
              ) : (
                <SandboxItem kind={overview.sandbox.kind} />
              )}
              <StatusItem icon={<Cpu />} title="Default model">
                {overview.defaultModel ?? "No model connected"}
              </StatusItem>
            </>
          ))}
      </footer>
    </div>
  );
}
