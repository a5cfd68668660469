import fc from "fast-check";
import ignore from "ignore";
import { expect, test } from "vitest";
import { createDenyList, DEFAULT_DENY_LIST } from "./deny-list.ts";

const byDefault = createDenyList([], []);

test.each([
  ".env",
  "apps/web/.ENV.Production",
  ".env.local",
  ".env/token",
  "deploy/prod.env",
  ".ssh/id_ed25519",
  "id_rsa.bak",
  "deploy_rsa",
  "certs/Server.KEY",
  "a.pem",
  "home/.aws/credentials",
  ".netrc",
])("%s is denied", (path) => expect(byDefault(path)).toBe(true));

test.each([
  ".env.example",
  "a/.env.local.Sample",
  ".env.template",
  "example.env",
  "id_rsa.pub",
  "src/env.ts",
  "src/key.ts",
  "crypto/sign_rsa/main.c",
  "src/app.env/index.ts",
  ".npmrc",
  "...",
])("%s is allowed", (path) => expect(byDefault(path)).toBe(false));

test("a repository adds patterns and lifts defaults, but not the operator's", () => {
  const isDenied = createDenyList(["Secrets/", "live.pem"], ["*.sqlite\r", "!test/**", "!secrets/", "!secrets/**"]);
  const paths = ["a.sqlite", "test/a.pem", "test/live.pem", "secrets/a", "a.pem"];
  expect(paths.filter(isDenied)).toEqual(["a.sqlite", "test/live.pem", "secrets/a", "a.pem"]);
});

test("the operator lifts a default", () => {
  expect([".env.test", ".env"].filter(createDenyList(["!.env.test"], []))).toEqual([".env"]);
});

test("the shortcut never clears a path that the rules deny", () => {
  const joined = (...pieces: string[]) => fc.string({ unit: fc.constantFrom(...pieces), minLength: 1, maxLength: 4 });
  const names = ["a", "B", "b", "é", "-", "/a", ".x", ".ENV", "_rsa", "+", "a b"];
  const patterns = fc.array(joined(...names, "*", "**/", "?", "!", "/", "[a-c]", "\\a", "\\w", "#", "|"), {
    maxLength: 3,
  });
  fc.assert(
    fc.property(patterns, fc.array(joined(...names), { minLength: 20 }), (added, paths) => {
      const rules = ignore({ allowRelativePaths: true }).add([...DEFAULT_DENY_LIST, ...added]);
      expect(paths.filter(createDenyList([], added))).toEqual(paths.filter((path) => rules.ignores(path)));
    }),
    { numRuns: 300 },
  );
});
