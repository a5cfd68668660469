import { Bookmark, FolderGit2, GitBranch } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useId } from "react";
import { repositoryName } from "../client/format.ts";
import { VERBATIM } from "../ui/field.tsx";
import type { RepositoryChoice } from "./use-repository.ts";

const REPOSITORIES_SHOWN = 5;
const PLACE = "flex h-10 min-w-0 items-center gap-2 px-3 text-faint focus-within:text-ink";
const PLACE_INPUT = "min-w-0 flex-1 text-ink outline-none";

export function RepositoryFields({ repository }: { repository: RepositoryChoice }): ReactNode {
  const listId = useId();
  return (
    <div className="flex border-b max-sm:flex-col">
      <label className={`${PLACE} sm:flex-1`}>
        <FolderGit2 />
        <input
          name="repo"
          aria-label="Repository"
          placeholder="Repository: a path, a git URL or owner/name"
          list={listId}
          value={repository.location}
          onChange={(event) => repository.setLocation(event.target.value)}
          onBlur={repository.keep}
          className={PLACE_INPUT}
          {...VERBATIM}
        />
      </label>
      <datalist id={listId}>
        {repository.known.map(({ location }) => (
          <option key={location} value={location} />
        ))}
      </datalist>
      <label className={`${PLACE} max-sm:border-t sm:w-48 sm:border-l`}>
        <GitBranch />
        <input
          aria-label="Branch"
          placeholder="Branch (optional)"
          className={PLACE_INPUT}
          {...repository.field("branch")}
          {...VERBATIM}
        />
      </label>
    </div>
  );
}

export function KnownRepositories({ repository }: { repository: RepositoryChoice }): ReactNode {
  if (repository.known.length === 0) return null;
  return (
    <div className="flex flex-wrap items-center gap-1.5 text-xs">
      <span className="mr-1 text-faint">Repositories</span>
      {repository.known.slice(0, REPOSITORIES_SHOWN).map((known) => (
        <button
          key={known.location}
          type="button"
          title={known.location}
          aria-pressed={known.location === repository.location.trim()}
          onClick={() => repository.choose(known)}
          className="flex h-6 max-w-48 items-center gap-1 rounded-md border px-2 text-muted hover:bg-hover hover:text-ink aria-pressed:border-edge aria-pressed:bg-hover aria-pressed:text-ink"
        >
          {known.saved && <Bookmark className="size-3! text-faint" />}
          <span className="truncate">{repositoryName(known.location)}</span>
        </button>
      ))}
      <Link href="/settings#repositories" prefetch={false} className="link ml-1 py-1 text-faint">
        Set their defaults
      </Link>
    </div>
  );
}
