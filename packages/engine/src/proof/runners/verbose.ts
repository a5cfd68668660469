import type { Sandbox } from "../../ports/sandbox.ts";

// A runner may sit behind any depth of npm scripts and make targets, where no flag can reach it. So it is asked
// to name its tests through the environment. Nothing here changes which tests run or how they are judged.

const FOLDER = "$HOME/.proofloop-verbose";

const NODE_PRELOAD = String.raw`
const runner = /(?:^|\/)(vitest|jest)(?:\.[cm]?js)?$/.exec(process.argv[1] || "");
if (runner) {
  const given = (pattern) => process.argv.slice(2).some((argument) => pattern.test(argument));
  if (runner[1] === "jest" && !given(/^--(no-)?verbose/)) process.argv.splice(2, 0, "--verbose=true");
  if (runner[1] === "vitest" && !given(/^(--reporter|(bench|list|init)$)/)) {
    process.argv.splice(2, 0, "--reporter=verbose");
  }
  // A runner that the tests themselves start is left alone.
  process.env.NODE_OPTIONS = (process.env.NODE_OPTIONS || "").replace('--require "' + __filename + '"', "");
}
`;

const PYTHON_PRELOAD = `
import os, sys
words = getattr(sys, "orig_argv", [])
if "unittest" in words or any(word.endswith(".py") and "test" in os.path.basename(word) for word in words):
    import unittest
    run_tests = unittest.TestProgram.runTests
    def run_verbosely(self):
        self.verbosity = max(self.verbosity, 2)
        return run_tests(self)
    unittest.TestProgram.runTests = run_verbosely

# This file hides the installation's own sitecustomize, which must still run.
sys.path[:] = [entry for entry in sys.path if entry != os.path.dirname(__file__)]
this = sys.modules.pop("sitecustomize")
try:
    import sitecustomize
except ImportError:
    sys.modules["sitecustomize"] = this
`;

const VARIABLES = `
export NODE_OPTIONS="--require \\"${FOLDER}/preload.cjs\\" $NODE_OPTIONS"
export PYTHONPATH="${FOLDER}\${PYTHONPATH:+:$PYTHONPATH}"
export PYTEST_ADDOPTS="-vv $PYTEST_ADDOPTS"
export GOFLAGS="-test.v $GOFLAGS"
`;

/** The files go in the sandbox's home, where no linter sees them. */
export async function installVerbosity(sandbox: Sandbox, signal: AbortSignal): Promise<void> {
  await sandbox.run({
    line: `mkdir -p "${FOLDER}" && cd "${FOLDER}" && printf %s "$NODE_PRELOAD" > preload.cjs && printf %s "$PYTHON_PRELOAD" > sitecustomize.py && printf %s "$VARIABLES" > variables.sh`,
    env: { NODE_PRELOAD, PYTHON_PRELOAD, VARIABLES },
    timeoutMs: 30_000,
    signal,
  });
}

export function verbosely(command: string): string {
  return `. "${FOLDER}/variables.sh"; ${command}`;
}
