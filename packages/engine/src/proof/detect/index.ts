import type { BaseTree } from "../../ports/workspace.ts";
import { type ReadText, textReader } from "../text.ts";
import { type Commands, NOTHING } from "./commands.ts";
import { detectNode } from "./node.ts";
import { detectPython, hasPythonManifest } from "./python.ts";

async function detectGo(read: ReadText): Promise<Commands> {
  const module = await read("go.mod");
  if (module === null) return NOTHING;
  const needsModules = /^require\b/m.test(module) && (await read("vendor/modules.txt")) === null;
  return { setup: needsModules ? "go mod download" : null, checks: ["go test ./..."] };
}

async function detectRust(read: ReadText): Promise<Commands> {
  const manifest = await read("Cargo.toml");
  if (manifest === null) return NOTHING;
  const needsCrates =
    /^\[.*dependencies(\.|\](\s|#.*$)*[\w"])/m.test(manifest) || /^source = /m.test((await read("Cargo.lock")) ?? "");
  const scope = /^\[workspace[\].]/m.test(manifest) ? " --workspace" : "";
  return { setup: needsCrates ? "cargo fetch" : null, checks: [`cargo test${scope} --no-fail-fast`] };
}

async function detectMake(read: ReadText): Promise<string[]> {
  const makefile = (await read("GNUmakefile")) ?? (await read("makefile")) ?? (await read("Makefile")) ?? "";
  const targets = [...makefile.matchAll(/^([\w -]+):(?!:?=)/gm)].flatMap(([, names = ""]) => names.split(" "));
  const target = ["test", "tests", "check"].find((name) => targets.includes(name));
  return target ? [`make ${target}`] : [];
}

/** The setup and checks of every language at the repository's root. Make is asked only when they give no check. */
export async function detect(tree: BaseTree): Promise<Commands> {
  const read = textReader(tree);
  const found = [await detectNode(tree), await detectGo(read), await detectRust(read)];
  // Projects in other languages often keep a few Python scripts with "test" in their names.
  if (hasPythonManifest(tree) || found.every(({ checks }) => checks.length === 0)) found.push(await detectPython(tree));
  const setups = found.flatMap(({ setup }) => setup ?? []);
  const checks = found.flatMap((commands) => commands.checks);
  return {
    setup:
      setups.map((setup) => (setups.length > 1 && setup.includes("||") ? `(${setup})` : setup)).join(" && ") || null,
    checks: checks.length > 0 ? checks : await detectMake(read),
  };
}
