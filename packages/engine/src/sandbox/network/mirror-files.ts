import { readFile } from "node:fs/promises";
import { join } from "node:path";

const PIP_SETTING = /^((?:extra[-_])?index[-_]url) *[=:](.*(?:\r?\n[ \t].*)*)/gm;
const GO_SETTING = /^(GO\w+)=(.*)/gm;

async function settingsIn(paths: (string | undefined)[], setting: RegExp): Promise<[string, string][]> {
  const texts = await Promise.all(paths.map((path) => (path ? readFile(path, "utf8").catch(() => "") : "")));
  return texts.flatMap((text) =>
    [...text.matchAll(setting)].map(([, key = "", value = ""]): [string, string] => [
      key,
      value.trim().replace(/\s+/g, " "),
    ]),
  );
}

/**
 * What `pip config set` and `go env -w` have stored, as variables. A sandbox sees none of those files, and would seek
 * a private package in the public index. Later files outrank earlier ones.
 */
export async function readMirrorFiles(env: NodeJS.ProcessEnv): Promise<Record<string, string>> {
  const home = env.HOME ?? "/";
  const folders = [env.XDG_CONFIG_HOME || join(home, ".config"), join(home, "Library/Application Support")];
  const within = (name: string): string[] => folders.map((folder) => join(folder, name));
  const pipFiles = ["/etc/xdg/pip/pip.conf", "/etc/pip.conf", join(home, ".pip/pip.conf"), ...within("pip/pip.conf")];
  const [pip, go] = await Promise.all([
    settingsIn([...pipFiles, env.PIP_CONFIG_FILE], PIP_SETTING),
    settingsIn(within("go/env"), GO_SETTING),
  ]);
  const fromPip = pip.map(([key, value]) => [`PIP_${key.replaceAll("-", "_").toUpperCase()}`, value]);
  return Object.fromEntries([...fromPip, ...go]);
}
