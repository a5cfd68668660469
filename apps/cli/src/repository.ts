import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { expandTilde } from "@proofloop/engine/tilde";

/** `owner/name` means GitHub, unless a folder of that name is there. */
export function placeRepository(repo: string, folder = "."): string {
  const path = resolve(folder, expandTilde(repo));
  const isRemote = /^[^/]+:/.test(repo) || /^\w[\w-]*\/[\w.-]+$/.test(repo);
  return isRemote && !existsSync(path) ? repo : path;
}

/** The top of the checkout that holds a folder, if one does. */
export function currentCheckout(folder = "."): Promise<string | undefined> {
  return promisify(execFile)("git", ["-C", folder, "rev-parse", "--show-toplevel"], {
    env: { PATH: process.env.PATH, HOME: homedir() },
  }).then(
    ({ stdout }) => stdout.slice(0, -1),
    () => undefined,
  );
}

/** What `--repo` means. Outside a checkout the default is the current folder, of which the engine says what is wrong. */
export async function chosenRepository(given: string | undefined): Promise<string> {
  return given === undefined ? ((await currentCheckout()) ?? resolve()) : placeRepository(given);
}
