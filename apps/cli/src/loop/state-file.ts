import { mkdir, rename, stat } from "node:fs/promises";
import type { LoopFolder } from "./folder.ts";
import { parseSaved, type SavedLoop, savedText } from "./saved.ts";

export const STATE_FILE = "state.json";
const EARLIER = "earlier";
const IGNORED = [`/${STATE_FILE}`, "/*.tmp", `/${EARLIER}/`];

export interface StateFile {
  /** What it held when it was opened. */
  found: SavedLoop | null;
  write(saved: SavedLoop): Promise<void>;
  /** Moves it out of the way, and gives its new path. */
  setAside(): Promise<string>;
}

/** A .gitignore that is made here names itself too, so that `git status` shows nothing new. */
export async function keepOutOfGit(folder: LoopFolder): Promise<void> {
  const text = (await folder.read(".gitignore"))?.toString() ?? "/.gitignore\n";
  const missing = IGNORED.filter((line) => !text.split(/\r?\n/).includes(line));
  if (missing.length > 0) await folder.replace(".gitignore", `${[text.trimEnd(), ...missing].join("\n")}\n`);
}

/** For the holder of the loop's lock. */
export async function openStateFile(folder: LoopFolder, note: (text: string) => void): Promise<StateFile> {
  const path = folder.pathOf(STATE_FILE);
  const stamp = (): Promise<string | null> =>
    stat(path).then(
      ({ ino, size, mtimeMs }) => `${ino} ${size} ${mtimeMs}`,
      () => null,
    );
  let ownStamp = await stamp();
  const bytes = await folder.read(STATE_FILE);

  async function setAside(): Promise<string> {
    const aside = folder.pathOf(`${EARLIER}/${new Date().toISOString().replace(/[:.]/g, "-")}.json`);
    await mkdir(folder.pathOf(EARLIER), { recursive: true });
    await rename(path, aside);
    return aside;
  }

  return {
    found: bytes && parseSaved(bytes, path),
    setAside,
    async write(saved) {
      await keepOutOfGit(folder);
      if (![null, ownStamp].includes(await stamp()))
        note(`${STATE_FILE} was changed while the loop ran, to no effect. That version is now ${await setAside()}.`);
      await folder.replace(STATE_FILE, savedText(saved));
      ownStamp = await stamp();
    },
  };
}
