import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { BaseTree } from "../ports/workspace.ts";
import { listed, messageOf, Problem } from "../protocol/index.ts";
import { assetPath } from "../support/assets.ts";

type Kind = "protocol" | "team" | "plan";

/** Where saved files are looked for. */
export interface Shelf {
  /** The base commit. */
  tree: BaseTree;
  /** The data folder. */
  home: string;
}

export interface SavedText {
  name: string;
  /** What a message calls it. */
  label: string;
  text: string;
}

/** How to read each file, by its name. */
export type Listing = Map<string, () => Promise<SavedText>>;

const ENDING = /\.ya?ml$/i;
const MOST_LISTED = 30;

function nameOf(file: string): string {
  return file.trim().replace(ENDING, "").normalize().toLowerCase();
}

function listing(files: string[], folder: string, read: (file: string) => Promise<Buffer>): Listing {
  const found: Listing = new Map();
  // Editors and macOS leave hidden companions beside a file.
  const visible = files.filter((file) => ENDING.test(file) && !file.startsWith(".")).sort();
  for (const file of visible) {
    const [name, label] = [nameOf(file), `${folder}/${file}`];
    const hasTwin = found.has(name);
    found.set(name, async () => {
      if (hasTwin) throw new Problem("invalid_input", `Two files in ${folder} are named ${name}. Remove one of them.`);
      return { name, label, text: new TextDecoder().decode(await read(file)) };
    });
  }
  return found;
}

export function inRepository(tree: BaseTree, kind: Kind): Listing {
  const folder = `.proofloop/${kind}s`;
  const paths = [...tree.files.keys()].filter((path) => path.startsWith(`${folder}/`));
  const files = paths.map((path) => path.slice(folder.length + 1)).filter((file) => !file.includes("/"));
  return listing(files, folder, async (file) => {
    const path = `${folder}/${file}`;
    const bytes = tree.files.get(path)?.mode === "120000" ? null : await tree.read(path);
    if (!bytes) throw new Problem("invalid_input", `${path} is not a plain file. Commit the file itself, not a link.`);
    return bytes;
  });
}

async function inFolder(folder: string): Promise<Listing> {
  const unreadable = (error: unknown): never => {
    throw new Problem("invalid_input", `${folder} can't be read in full: ${messageOf(error)}. Mend or remove that.`);
  };
  const files = existsSync(folder) ? await readdir(folder).catch(unreadable) : [];
  return listing(files, folder, (file) => readFile(join(folder, file)).catch(unreadable));
}

/** The repository's file replaces the data folder's, which replaces the built-in one. */
export async function onShelf({ tree, home }: Shelf, kind: Kind): Promise<Listing> {
  const [builtIn, operators] = await Promise.all([
    inFolder(assetPath("prompts", `${kind}s`)),
    inFolder(join(home, "prompts", `${kind}s`)),
  ]);
  return new Map([...builtIn, ...operators, ...inRepository(tree, kind)]);
}

/** `asker` says where the name was given. */
export function take(
  files: Listing,
  { kind, name, asker }: { kind: Kind; name: string; asker: string },
): Promise<SavedText> {
  const read = files.get(nameOf(name));
  if (read) return read();
  const names = [...files.keys()].sort();
  const others = names.length > 0 ? `, or use one of: ${listed(names, MOST_LISTED)}` : "";
  throw new Problem(
    "invalid_input",
    `${asker} names the ${kind} "${name}", but no file has that name. Commit .proofloop/${kind}s/${nameOf(name)}.yaml${others}.`,
  );
}
