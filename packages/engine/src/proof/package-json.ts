import { z } from "zod";

const Strings = z.record(z.string(), z.string()).catch({});
const Names = z.record(z.string(), z.unknown()).catch({});

const PackageJson = z.object({
  scripts: Strings,
  dependencies: Names,
  devDependencies: Names,
  optionalDependencies: Names,
  peerDependencies: Names,
  workspaces: z.unknown().optional(),
  packageManager: z.string().catch(""),
  main: z.string().catch(""),
  bin: z.union([z.string(), Strings]).catch({}),
});
export type PackageJson = z.infer<typeof PackageJson>;

/** Null for a missing or malformed file. */
export function parsePackageJson(text: string | null): PackageJson | null {
  try {
    return PackageJson.parse(JSON.parse(text ?? ""));
  } catch {
    return null;
  }
}

/** The lines of the package scripts that `line` runs directly, with their pre and post scripts. */
export function scriptsCalledBy(line: string, scripts: Record<string, string>): string[] {
  const calls = line.split(/&&|\|\||[;|\n]/).filter((part) => /\b(p?npm|yarn|bun|run-[sp]|node --run)\b/.test(part));
  const words = calls.flatMap((call) => call.replace(/\bnpm t\b/, "npm test").split(/[\s"']+/));
  const named = new Set(words);
  const starts = [...named].filter((word) => word.includes(":*")).map((word) => word.replace(/(?<!\*)\*+$/, ""));
  const isCalled = (name: string): boolean => named.has(name) || starts.some((start) => name.startsWith(start));
  const names = Object.keys(scripts).filter(isCalled);
  return names.flatMap((name) => [`pre${name}`, name, `post${name}`]).flatMap((name) => scripts[name] ?? []);
}
