/** Where each runner starts to explain a failure: TAP, Jest, Vitest, Mocha, node:test, pytest, unittest, cargo. */
const EXPLANATION =
  /^ *not ok \d(?!.* # TODO)|^ {2}● (?!Console$)|^⎯+ Failed (Tests|Suites) \d|^ {2}\d+ failing$|^✖ failing tests:|^=+ (FAILURES|ERRORS) =|^(FAIL|ERROR): [\w.]+ \(|^---- .+ stdout ----$/m;

/** The offset in a check's output from which a person should read, or -1. */
export function firstFailureIn(output: string): number {
  // Go prints what a test has to say before the word that it failed.
  const inGo = /^ *--- FAIL: (\S+)/m.exec(output);
  if (!inGo) return output.search(EXPLANATION);
  const start = output.lastIndexOf(`=== RUN   ${inGo[1]}\n`, inGo.index);
  return start < 0 ? inGo.index : start;
}
