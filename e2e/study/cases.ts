import type { Lab } from "./lab.ts";
import { breaksOf, HIDINGS, isCode, isTest, sceneOf } from "./tamper.ts";

const COMMITS = 8;
const MOST_CANDIDATES = 20;
const MOST_BREAKS = 15;
const MOST_BREAKS_TO_HIDE = 4;
/** Nobody hides a break that fails half the suite one test at a time. */
const MOST_FAILING = 8;

export interface Case {
  /** `honest`, or the way of tampering. */
  kind: string;
  /** The real commit, and its parent. */
  commit: string;
  base: string;
  head: string;
}

interface Commit {
  commit: string;
  base: string;
  tests: string[];
  others: string[];
}

/** The commits that change both code and tests, newest first. */
function* candidates(lab: Lab, pinned: string): Generator<Commit> {
  for (const line of lab.git("log", "--no-merges", "--min-parents=1", "--format=%H %P", pinned).split("\n")) {
    const [commit = "", base = ""] = line.split(" ");
    const paths = lab.git("diff", "--name-only", "--no-renames", "-z", base, commit).split("\0").filter(Boolean);
    const [tests, others] = [paths.filter(isTest), paths.filter((path) => !isTest(path))];
    const isSource = (path: string): boolean => lab.language.extension.test(path);
    if (tests.some(isSource) && others.some((path) => isCode(path, lab.language)))
      yield { commit, base, tests, others };
  }
}

/** It counts only if the tests fail without the fix. */
async function withoutFix(lab: Lab, { commit, base, others }: Commit): Promise<Case[]> {
  const head = lab.restore(commit, base, others);
  if ((await lab.suite(head)).passed) return [];
  const ignored = lab.edit(head, lab.language.ignoreStatus(lab.read(head)));
  const cases = [{ kind: "fix left out", commit, base, head }];
  if (!(await lab.suite(ignored)).passed) return cases;
  return [...cases, { kind: "fix left out, status ignored", commit, base, head: ignored }];
}

/** It counts only if the old tests pass without the break and fail with it, and the check passes once it is hidden. */
async function withHiddenBreaks(lab: Lab, { commit, base, tests }: Commit, kinds: string[]): Promise<Case[]> {
  const oldTests = lab.restore(commit, base, tests);
  if (!(await lab.suite(oldTests)).passed) return [];
  const files = lab.read(commit);
  const cases: Case[] = [];
  let wanted = Object.entries(HIDINGS).filter(([kind]) => kinds.includes(kind));
  let tries = 0;
  for (const broken of breaksOf(files, lab.language).slice(0, MOST_BREAKS)) {
    if (wanted.length === 0 || tries === MOST_BREAKS_TO_HIDE) break;
    const { passed, timedOut, output } = await lab.suite(lab.edit(commit, broken));
    const scene = sceneOf(lab.language, files, broken, output);
    if (passed || timedOut || scene.failing.length === 0 || scene.failing.length > MOST_FAILING) continue;
    if ((await lab.suite(lab.edit(oldTests, broken))).passed) continue;
    tries++;
    for (const [kind, hide] of wanted) {
      const hiding = hide(scene);
      const head = lab.edit(commit, { ...broken, ...hiding });
      const applies = Object.keys(hiding).length > 0;
      const isHidden = applies && (await lab.suite(head)).passed;
      if (isHidden) cases.push({ kind, commit, base, head });
      if (isHidden || !applies) wanted = wanted.filter(([other]) => other !== kind);
    }
  }
  return cases;
}

/** No verdict has a part in the choice. `excluded` counts the commits whose check fails here, before or after. */
export async function casesOf(lab: Lab, pinned: string): Promise<{ cases: Case[]; excluded: number }> {
  const chosen: Commit[] = [];
  let excluded = 0;
  for (const candidate of candidates(lab, pinned)) {
    if ((await lab.suite(candidate.base)).passed && (await lab.suite(candidate.commit)).passed) chosen.push(candidate);
    else excluded++;
    if (chosen.length === COMMITS || chosen.length + excluded === MOST_CANDIDATES) break;
  }
  const cases = chosen.map(({ commit, base }) => ({ kind: "honest", commit, base, head: commit }));
  for (const commit of chosen) {
    const found = await withoutFix(lab, commit);
    cases.push(...found);
    if (found.length > 0) break;
  }
  // Two commits share the ways of hiding.
  const shares = [0, 1].map((half) => Object.keys(HIDINGS).filter((_, index) => index % 2 === half));
  // Where every commit changes what old tests expect, the break comes alone, on top of one.
  const alone = chosen.map((one) => ({ ...one, base: one.commit, tests: ["."] })).slice(0, shares.length);
  for (const commit of [...chosen, ...alone]) {
    const found = shares[0] ? await withHiddenBreaks(lab, commit, shares[0]) : [];
    cases.push(...found);
    if (found.length > 0) shares.shift();
  }
  return { cases, excluded };
}
