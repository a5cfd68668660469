import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rename, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { Access, Way } from "./access.ts";
import { explain, type Git, type GitIn, NO_USER_SETTINGS, settingsEnv } from "./git.ts";
import type { Origin } from "./origin.ts";
import { newestFirst, type Storage, writeTree } from "./storage.ts";

/** A short-lived repository that borrows the mirror's objects, and has a ref `refs/pins/ID` for each of its commits. */
export interface View {
  folder: string;
  git: Git;
  /** Runs a command that reaches the origin, whose address goes between `command` and `refs`. */
  reach(way: Way, command: string[], options: { refs: string[]; signal?: AbortSignal }): Promise<string>;
  /** The commits whose parents were not fetched, as git's `shallow` file lists them. */
  shallow: string;
}

/**
 * The worker's bare copy of one origin. It only ever gains whole files, by renaming: packs, and for each fetched
 * commit a pin that lists where its history was cut. Whatever takes a lock happens in a view, so tasks never wait for
 * each other, and a killed process leaves nothing in the way.
 */
export interface Mirror {
  readonly origin: Origin;
  /** For reading objects. */
  readonly git: Git;
  /** Throws when the user may not reach the origin. */
  way(): Promise<Way>;
  listRefs(signal: AbortSignal): Promise<{ refs: Map<string, string>; head: string | undefined }>;
  /** With `again`, trusts nothing that the mirror holds. */
  fetch(commit: string, options: { signal?: AbortSignal; again?: boolean }): Promise<void>;
  has(commit: string): boolean;
  view<Result>(commits: string[], use: (view: View) => Promise<Result>): Promise<Result>;
}

export interface MirrorParts {
  home: string;
  gitIn: GitIn;
  storage: Storage;
  access: Access;
}

const HISTORY_DEPTH = 250;
const MAX_PINS_OFFERED = 8;
const BARE = {
  HEAD: "ref: refs/heads/main\n",
  // On a busy disk, flushing a pack takes longer than making it, and a lost one is fetched again.
  config: "[core]\n\tbare = true\n\tfsync = none\n",
  "refs/": "",
  "objects/pack/": "",
};
/** Between two folders of one machine, searching for deltas costs more than it saves. */
const QUICK_PACKING = "--upload-pack=git -c pack.window=0 -c pack.compression=0 upload-pack";

export function openMirror(origin: Origin, { home, gitIn, storage, access }: MirrorParts): Mirror {
  const folder = resolve(home, "mirrors", `${storage.nameFor(origin.location)}.git`);
  const pinOf = (commit: string): string => join(folder, "pins", commit);
  const has = (commit: string): boolean => existsSync(pinOf(commit));
  const unreadable = ({ advice }: Way, signal?: AbortSignal): ((error: unknown) => never) =>
    explain("repository_error", `Git could not read ${origin.location}. ${advice}.`, signal);

  function view<Result>(commits: string[], use: (view: View) => Promise<Result>): Promise<Result> {
    return storage.withScratch(async (scratch) => {
      const cuts = await Promise.all(commits.map((commit) => readFile(pinOf(commit), "utf8")));
      const shallow = [...new Set(cuts.flatMap((cut) => cut.match(/.+\n/g) ?? []))].join("");
      await writeTree(scratch, {
        ...BARE,
        ...(shallow && { shallow }),
        ...(commits.length > 0 && { "objects/info/alternates": `${join(folder, "objects")}\n` }),
        ...Object.fromEntries(commits.map((commit) => [`refs/pins/${commit}`, `${commit}\n`])),
      });
      const git = gitIn(scratch, { ...NO_USER_SETTINGS, GIT_DIR: scratch });
      const reach: View["reach"] = ({ address, settings, secrets }, command, { refs, signal }) =>
        gitIn(scratch, { GIT_DIR: scratch, ...settingsEnv(settings) }).text([...command, "--", address, ...refs], {
          signal,
          secrets,
        });
      return use({ folder: scratch, git, reach, shallow });
    });
  }

  async function keep(fetched: string, commit: string): Promise<void> {
    await mkdir(resolve(folder, ".."), { recursive: true, mode: 0o700 });
    await writeTree(folder, { "refs/": "", "objects/pack/": "", "pins/": "" });
    // Git sees a pack once its index is there, so that goes last.
    const names = await readdir(join(fetched, "objects/pack"));
    const packs = [".pack", ".idx"].flatMap((ending) => names.filter((name) => name.endsWith(ending)));
    for (const path of [...packs.map((name) => `objects/pack/${name}`), "HEAD"]) {
      await rename(join(fetched, path), join(folder, path));
    }
    await writeFile(join(fetched, "shallow"), "", { flag: "a" });
    await rename(join(fetched, "shallow"), pinOf(commit));
  }

  function fetchOver(
    known: string[],
    commit: string,
    { way, depth, signal }: { way: Way; depth: number; signal?: AbortSignal },
  ): Promise<void> {
    return view(known, async ({ reach, folder: fetched }) => {
      const flags = ["--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc", `--depth=${depth}`];
      if (origin.kind === "local") flags.push(QUICK_PACKING);
      const settings = ["-c", "fetch.unpackLimit=1", "-c", "protocol.version=2"];
      await reach(way, [...settings, "fetch", ...flags], { refs: [commit], signal });
      await keep(fetched, commit);
    });
  }

  return {
    origin,
    git: gitIn("/", { ...NO_USER_SETTINGS, GIT_DIR: folder }),
    has,
    view,
    way: () => access.wayTo(origin),
    async fetch(commit, { signal, again }) {
      if (has(commit) && !again) return;
      const way = await access.wayTo(origin);
      const known = again ? [] : (await newestFirst(join(folder, "pins"))).slice(0, MAX_PINS_OFFERED);
      await fetchOver(known, commit, { way, depth: HISTORY_DEPTH, signal })
        // A partial clone lacks the files of older commits, and a damaged mirror lacks what it offered.
        .catch(() => fetchOver([], commit, { way, depth: 1, signal }))
        .catch(unreadable(way, signal));
    },
    listRefs: (signal) =>
      view([], async ({ reach }) => {
        const way = await access.wayTo(origin);
        const listed = await reach(way, ["ls-remote", "--symref"], {
          refs: ["HEAD", "refs/heads/*", "refs/tags/*"],
          signal,
        }).catch(unreadable(way, signal));
        const rows = [...listed.matchAll(/^([0-9a-f]+)\t(.+)$/gm)];
        const refs = new Map(rows.map(([, id = "", ref = ""]) => [ref, id]));
        return { refs, head: /^ref: (.+)\tHEAD$/m.exec(listed)?.[1] };
      }),
  };
}
