import { z } from "zod";

const TestCase = z.object({
  /** The file, module or package, where the runner tells it. A test that moves keeps its `title`. */
  place: z.string(),
  title: z.string(),
  /** `unloaded` stands for a whole file or package that failed before its tests could run. */
  status: z.enum(["passed", "failed", "skipped", "unloaded"]),
});
export type TestCase = z.infer<typeof TestCase>;
export type TestStatus = TestCase["status"];

const Totals = z.object({ passed: z.number(), failed: z.number(), skipped: z.number() });
export type Totals = z.infer<typeof Totals>;

export const TestReport = z.object({
  tests: z.array(TestCase),
  totals: Totals,
  /** False when `tests` holds only some of those counted, such as the failures. */
  named: z.boolean(),
});
export type TestReport = z.infer<typeof TestReport>;

/** Gives null for output that is not its runner's. */
export type Reader = (lines: string[]) => TestReport | null;

export const NESTED = " > ";

export function nameOf({ place, title }: TestCase): string {
  return [place, title].filter(Boolean).join(NESTED);
}

export function isFailure({ status }: TestCase): boolean {
  return status === "failed" || status === "unloaded";
}

export function tally(tests: TestCase[]): Totals {
  const count = (status: TestStatus): number => tests.filter((test) => test.status === status).length;
  return { passed: count("passed"), failed: count("failed") + count("unloaded"), skipped: count("skipped") };
}

export function addTotals(all: Totals[]): Totals {
  const sum = (key: keyof Totals): number => all.reduce((total, totals) => total + totals[key], 0);
  return { passed: sum("passed"), failed: sum("failed"), skipped: sum("skipped") };
}

/** Adds up the first group of `pattern` over all its matches. */
export function sumOf(lines: string[], pattern: RegExp): number {
  const matches = lines.flatMap((line) => [...line.matchAll(new RegExp(pattern, "g"))]);
  return matches.reduce((total, match) => total + Number(match[1]), 0);
}

/** For a runner whose summary counts the same things that its lines name. */
export function reportOf(tests: TestCase[], totals: Totals): TestReport {
  return { tests, totals, named: tally(tests).passed >= totals.passed };
}

/** Follows the headings of an indented list, so that an entry can be given its full title. */
export function outline(): {
  open(indent: number, heading: string): void;
  title(indent: number, leaf: string): string;
} {
  let headings: { indent: number; heading: string }[] = [];
  const above = (indent: number): typeof headings => headings.filter((entry) => entry.indent < indent);
  return {
    open(indent, heading) {
      headings = [...above(indent), { indent, heading }];
    },
    title(indent, leaf) {
      headings = above(indent);
      return [...headings.map(({ heading }) => heading), leaf].join(NESTED);
    },
  };
}

/** A group is dropped in favour of its members, unless it failed and none of them did. */
export function withoutGroups(tests: TestCase[], separator: string): TestCase[] {
  const groups = new Map<string, boolean>();
  for (const test of tests) {
    const parts = test.title.split(separator);
    for (let length = 1; length < parts.length; length++) {
      const group = nameOf({ ...test, title: parts.slice(0, length).join(separator) });
      groups.set(group, groups.get(group) === true || isFailure(test));
    }
  }
  return tests.filter((test) => {
    const memberFailed = groups.get(nameOf(test));
    return memberFailed === undefined || (isFailure(test) && !memberFailed);
  });
}
