import type { KnownRepository } from "@proofloop/engine/protocol";
import { useQuery } from "@tanstack/react-query";
import { type ChangeEvent, useState } from "react";
import { z } from "zod";
import { api, client } from "../client/api.ts";
import { useDraft } from "../client/drafts.ts";
import { useStoredText } from "../client/storage.ts";
import type { PathSource } from "../ui/prompt/prompt-box.tsx";

const PATHS_FRESH_MS = 60_000;
/** The server refuses such a URL, and the browser must not keep it either. */
const HOLDS_SECRET = /\/\/[^/]*@|\?/;

/** The fields that a saved repository fills, where the person has typed something else. */
const Typed = z.object({ branch: z.string(), setup: z.string(), checks: z.string() }).partial();
type FieldName = keyof z.infer<typeof Typed>;

export interface RepositoryChoice {
  location: string;
  known: KnownRepository[];
  saved: KnownRepository | undefined;
  paths: PathSource | string;
  setLocation(location: string): void;
  /** Keeps the location for the next visit. Not while it is typed, when a password in it can't be told yet. */
  keep(): void;
  choose(repository: KnownRepository): void;
  field(name: FieldName): { name: string; value: string; onChange(event: ChangeEvent<{ value: string }>): void };
  forgetTyped(): void;
}

export function useRepository(): RepositoryChoice {
  const known = useQuery(api.repositories.queryOptions()).data ?? [];
  const [kept, setKept] = useStoredText("draft:new:repository");
  const [location, setLocation] = useState(kept);
  const [typed, changeTyped] = useDraft("draft:new:fields", Typed);
  const repo = location.trim();
  const saved = known.find((repository) => repository.saved && repository.location === repo);
  const values = { branch: saved?.branch, setup: saved?.setup, checks: saved?.checks?.join("\n"), ...typed };
  const branch = values.branch?.trim() || undefined;
  const forgetTyped = (): void => changeTyped(() => null);
  const paths = {
    queryKey: ["repositoryPaths", repo, branch],
    queryFn: () => client.repositoryPaths.mutate({ repo, branch }),
    staleTime: PATHS_FRESH_MS,
  };
  return {
    location,
    known,
    saved,
    paths: repo ? paths : "Name a repository to mention its files.",
    setLocation,
    keep: () => setKept(HOLDS_SECRET.test(location) ? "" : location),
    choose(repository) {
      setLocation(repository.location);
      setKept(repository.location);
      if (repository.saved) forgetTyped();
    },
    field: (name) => ({
      name,
      value: values[name] ?? "",
      onChange: ({ target }) => changeTyped((now) => ({ ...now, [name]: target.value })),
    }),
    forgetTyped,
  };
}
