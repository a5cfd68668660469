import { posix } from "node:path";
import { parsePackageJson, scriptsCalledBy } from "./package-json.ts";
import type { ReadText } from "./text.ts";

const MAX_LINES = 200;
const INTERPRETER = /^(node|tsx|ts-node|bun|deno|python[\d.]*|(ba|z|da)?sh|ruby|perl|source|\.)$/;
const LOADING_FLAG = /^(--config|-c|--require|-r|--import|--loader|--rcfile|--test-reporter)$/;
const MAKE_RULE = /^([^\s#=:][^=:\n\r\u2028\u2029]*):(?!=)(.*)\n((?:\t.*\n?)*)/gm;

/** The files that one simple command executes or loads. Files that it only reads, as a linter does, are code. */
function loadedBy(words: string[]): string[] {
  const start = words.findIndex((word) => !/^\w+=/.test(word));
  let awaitsScript = false;
  return words.flatMap((word, index) => {
    const [flag = "", value] = word.split("=");
    if (value && LOADING_FLAG.test(flag)) return [value];
    if (LOADING_FLAG.test(words[index - 1] ?? "")) return [word];
    if (INTERPRETER.test(posix.basename(word)) && (word !== "." || index === start)) awaitsScript = true;
    else if (/^(-m|--check|-e|-p)$/.test(word)) awaitsScript = false;
    else if (index === start || (awaitsScript && !word.startsWith("-"))) {
      awaitsScript = false;
      return [word];
    }
    return [];
  });
}

/** By target: its recipes, and a make command for its prerequisites. */
function recipesIn(makefile: string): Map<string, string[]> {
  const recipes = new Map<string, string[]>();
  for (const [, targets = "", needs, recipe = ""] of makefile.matchAll(MAKE_RULE)) {
    const lines = [`make ${needs}`, recipe.replace(/^\t[@+-]*/gm, "")];
    for (const target of targets.split(/\s+/)) {
      const known = recipes.get(target) ?? [];
      known.push(...lines);
      recipes.set(target, known);
    }
  }
  return recipes;
}

/** Follows the checks through package scripts, make targets and shell scripts. */
export async function traceChecks(
  checks: string[],
  read: ReadText,
): Promise<{ scripts: Set<string>; programs: Set<string> }> {
  const manifest = parsePackageJson(await read("package.json"));
  const makefile = (await read("GNUmakefile")) ?? (await read("makefile")) ?? (await read("Makefile")) ?? "";
  const recipes = recipesIn(makefile);
  const entries = [
    manifest?.main ?? "",
    ...(typeof manifest?.bin === "string" ? [manifest.bin] : Object.values(manifest?.bin ?? {})),
  ];
  // A check may run the product itself, which must not be swapped for the base's.
  const isProduct = (path: string): boolean => /^(src|lib)\//.test(path) || entries.map(posix.normalize).includes(path);

  const scripts = new Set<string>();
  const programs = new Set<string>();
  const lines = new Set(checks);
  for (const line of lines) {
    if (lines.size > MAX_LINES) break;
    for (const called of scriptsCalledBy(line, manifest?.scripts ?? {})) lines.add(called);
    for (const command of line.split(/[;&|()\n]+/)) {
      const words = command.split(/[\s"']+/).filter(Boolean);
      for (const word of words) programs.add(posix.basename(word));
      for (const target of words.includes("make") ? words : []) {
        for (const recipe of recipes.get(target) ?? []) lines.add(recipe);
        recipes.delete(target);
      }
      for (const path of loadedBy(words).map(posix.normalize)) {
        const text = isProduct(path) ? null : await read(path);
        if (text === null) continue;
        scripts.add(path);
        if (path.endsWith(".sh") || /^#!.*sh\b/.test(text)) lines.add(text);
      }
    }
  }
  return { scripts, programs };
}
