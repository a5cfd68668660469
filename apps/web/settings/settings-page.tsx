"use client";

import { type Overview, OWNER } from "@proofloop/engine/protocol";
import { useIsFetching, useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useRef } from "react";
import { Account } from "../account/account.tsx";
import { ApiTokens } from "../account/api-tokens.tsx";
import { GitHub } from "../account/github.tsx";
import { Members } from "../account/members.tsx";
import { api, queryClient } from "../client/api.ts";
import { Shell } from "../shell/shell.tsx";
import { NotLoaded } from "../ui/placeholder.tsx";
import { Appearance } from "./appearance.tsx";
import { Memory } from "./memory.tsx";
import { Models } from "./models.tsx";
import { Notifications } from "./notifications.tsx";
import { Repositories } from "./repositories.tsx";
import { sectionsFor } from "./sections.ts";
import { Skills } from "./skills.tsx";
import { Telegram } from "./telegram.tsx";

/** The browser looks for the address's anchor before the sections are there, or have their height. */
function useAnchorOnceLoaded(): void {
  const fetching = useIsFetching();
  const hasScrolled = useRef(false);
  useEffect(() => {
    if (hasScrolled.current || fetching + queryClient.isFetching() > 0) return;
    hasScrolled.current = true;
    document.getElementById(location.hash.slice(1))?.scrollIntoView();
  }, [fetching]);
}

function Settings({ overview }: { overview: Overview }): ReactNode {
  useAnchorOnceLoaded();
  const sections = sectionsFor(overview.user.id === OWNER.id);
  const contents = {
    account: <Account />,
    models: <Models overview={overview} />,
    repositories: <Repositories />,
    memory: <Memory />,
    skills: <Skills />,
    notifications: <Notifications />,
    telegram: <Telegram />,
    appearance: <Appearance />,
    github: <GitHub />,
    tokens: <ApiTokens />,
    members: <Members />,
  };
  return (
    <div className="relative h-full overflow-y-auto">
      <div className="mx-auto flex max-w-5xl gap-x-10 gap-y-6 px-4 py-6 max-wide:flex-col wide:items-start wide:py-14">
        <div className="shrink-0 wide:sticky wide:top-14 wide:w-44">
          <h1 className="text-xl font-semibold tracking-tight">Settings</h1>
          <nav aria-label="Settings" className="-mx-2 mt-3 flex flex-wrap wide:flex-col">
            {sections.map(([id, title]) => (
              <a key={id} href={`#${id}`} className="rounded-md px-2 py-1 text-muted hover:bg-hover hover:text-ink">
                {title}
              </a>
            ))}
          </nav>
        </div>
        <div className="flex min-w-0 flex-1 flex-col gap-10">
          {sections.map(([id]) => (
            <div key={id} id={id} className="scroll-mt-6 wide:scroll-mt-14">
              {contents[id]}
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}

export function SettingsPage(): ReactNode {
  const { data, error, refetch } = useQuery(api.overview.queryOptions());
  return (
    <Shell title="Settings">
      {data ? <Settings overview={data} /> : <NotLoaded what="your settings" error={error} retry={refetch} />}
    </Shell>
  );
}
