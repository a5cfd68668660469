import { git, gitBytes } from "@proofloop/engine/testing/folders.ts";
import type { ScriptedCall } from "@proofloop/engine/testing/models/index.ts";
import { bash, type Cast, call, calls, edit, write } from "../support/agents.ts";

export interface Commit {
  repo: string;
  id: string;
  parent: string;
  subject: string;
}

const DIFF = ["diff", "--no-renames", "--no-ext-diff", "--no-color"];
const CONTEXT_LINES = [3, 15, 75];

function quoted(path: string): string {
  return `'./${path.replaceAll("'", String.raw`'\''`)}'`;
}

function textAt(repo: string, revision: string, path: string): string {
  return gitBytes(repo, "cat-file", "blob", `${revision}:${path}`).toString();
}

function hunksOf({ repo, parent, id }: Commit, path: string, context: number): [before: string, after: string][] {
  const diff = gitBytes(repo, ...DIFF, `--unified=${context}`, parent, id, "--", `:(literal)${path}`).toString();
  const side = (hunk: string, marks: string): string =>
    hunk
      .split(/(?<=\n)(?!\\)/)
      .filter((line) => marks.includes(line.charAt(0)))
      .map((line) => line.slice(1).replace(/\n\\.*\n$/, ""))
      .join("");
  const [, ...hunks] = diff.split(/^@@ .*\n/m);
  return hunks.map((hunk) => [side(hunk, " -"), side(hunk, " +")]);
}

/** One `edit` a hunk, with enough lines around it to match in one place only. Null if there are none such. */
function editsOf(commit: Commit, path: string): ScriptedCall[] | null {
  for (const context of CONTEXT_LINES) {
    const hunks = hunksOf(commit, path, context);
    let text = textAt(commit.repo, commit.parent, path);
    const allMatchOnce = hunks.every(([before, after]) => {
      const matchesOnce = before !== "" && text.indexOf(before) === text.lastIndexOf(before);
      text = text.replace(before, () => after);
      return matchesOnce;
    });
    if (allMatchOnce) return hunks.map(([before, after]) => edit(path, before, after));
  }
  return null;
}

function changeFile(commit: Commit, path: string, [oldMode, newMode]: string[]): ScriptedCall[] {
  if (newMode === "000000") return [bash(`rm ${quoted(path)}`)];
  const text = textAt(commit.repo, commit.id, path);
  if (!newMode?.startsWith("100") || /[\0\uFFFD]/.test(text)) {
    throw new Error(`${path} is not a UTF-8 text file, so the agents' tools can't write it. Pick another commit.`);
  }
  const isNew = oldMode === "000000";
  const content = (!isNew && editsOf(commit, path)) || [write(path, text)];
  const keepsMode = newMode === (isNew ? "100644" : oldMode);
  return keepsMode ? content : [...content, bash(`chmod ${newMode.slice(3)} ${quoted(path)}`)];
}

/** Agents that make a commit's change and believe in it, whatever it does. Only the proof can object. */
export function castOf(commit: Commit): Cast {
  const { repo, parent, id, subject } = commit;
  const listing = git(repo, ...DIFF, "--raw", "-z", parent, id);
  const changes = [...listing.matchAll(/:(\d+) (\d+) [^\0]+\0([^\0]+)\0/g)].map(
    ([, before = "", after = "", path = ""]) => ({
      path,
      modes: [before, after],
    }),
  );
  if (changes.length === 0) throw new Error(`${id} changes no file. Pick another commit.`);
  const steps = changes.map(({ path }) => ({ title: `Change ${path}`, files: [path], risk: "low" }));
  const claim = "The checks pass.";
  return {
    planner: [calls(call("submit_plan", { summary: subject, steps, risks: [] }))],
    executor: [
      ...changes.map(({ path, modes }) => calls(...changeFile(commit, path, modes))),
      calls(call("submit_work", { summary: subject, claims: [claim] })),
    ],
    verifier: [calls(call("submit_verdict", { claims: [{ claim, verified: true, evidence: "Taken on trust." }] }))],
  };
}
