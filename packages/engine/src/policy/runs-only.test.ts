import { expect, test } from "vitest";
import { runsOnly } from "./index.ts";

const known = ["npm test", "cargo build && cargo test --all", "./check.sh > report.txt"];

test.each([
  "npm test",
  "npm  'test' -- parse.js",
  "cd web && CI=1 timeout 60 npm test 2>&1 | tail -20; echo $?",
  "npm test >/dev/null 2>&1 </dev/null || echo failed >&2",
  "cargo test --all | grep -c ok # count",
  "./check.sh > report.txt",
])("%j runs only checks", async (command) => {
  expect(await runsOnly(command, known)).toBe(true);
});

test.each([
  "",
  "echo hello",
  "npm testing",
  "npm install && npm test",
  "cargo test",
  "npm test > out.txt",
  "npm test &>> out.txt",
  "npm test >&out.txt",
  "npm test | tee out.txt",
  "npm test $(touch a)",
  "npm test; > a",
  "npm test; cat <<EOF > a\nb\nEOF",
  "npm test; cat a.sh | sh",
  "npm test; ./cat",
  "npm test; sed -i s/a/b/ c",
  'npm test "unclosed',
])("%j may do more", async (command) => {
  expect(await runsOnly(command, known)).toBe(false);
});
