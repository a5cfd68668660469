import { expect, test } from "vitest";
import { createDenyList } from "./deny-list.ts";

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
