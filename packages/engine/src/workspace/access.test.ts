import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { basicCredentials } from "../github/credentials.ts";
import { siteOf } from "../github/site.ts";
import { createAddressPolicy } from "../policy/addresses.ts";
import { git, temporaryFolder, writeFiles } from "../testing/folders.ts";
import { type GitHubStandIn, startGitHub } from "../testing/github/index.ts";
import { testReach, testRepositories } from "../testing/projects.ts";
import { pinning } from "./access.ts";
import { settingsEnv } from "./git.ts";
import { createStorage } from "./storage.ts";
import { signal } from "./testing.ts";

const TOKEN = "ghp_madeUp0123456789abcdef";

let github: GitHubStandIn;
let other: GitHubStandIn;
beforeAll(async () => {
  [github, other] = await Promise.all([startGitHub([TOKEN]), startGitHub([TOKEN])]);
});
afterAll(() => Promise.all([github.close(), other.close()]));

const reachWith = (changes = {}) => testReach({ site: siteOf(github.url), githubToken: async () => TOKEN, ...changes });
const pin = (repo, options = {}, branch = null) =>
  testRepositories({ reach: reachWith(), ...options }).pin({ repo, branch }, signal);

test("the token goes to no other host, named or redirected to, and is blanked from what git says", async () => {
  const [hosted, elsewhere] = [github.host({ a: "1" }), other.host({ a: "1" }, { isPrivate: false })];
  await pin(`${other.url}/${elsewhere.name}`);
  expect(new Set(other.requests.splice(0).map(({ authorization }) => authorization))).toEqual(new Set([undefined]));

  const headers = { location: `${other.url}/${elsewhere.name}.git/info/refs?service=git-upload-pack` };
  github.intercept(/info\/refs$/, () => ({ status: 301, body: "", headers }));
  await expect(pin(hosted.name)).rejects.toThrow(/present name.*301/s);
  expect(other.requests).toEqual([]);

  github.intercept(/info\/refs$/, ({ authorization }) => ({ status: 403, body: `Not with ${authorization}` }));
  await expect(pin(hosted.name)).rejects.toThrow("Not with Basic [key removed]");
});

test("the worker refuses a private host by itself, and follows no redirect from a listed one", async () => {
  const repo = `${other.url}/${other.host({ a: "1" }, { isPrivate: false }).name}`;
  const { base } = await pin(repo);
  other.requests.length = 0;
  const unlisted = { reach: reachWith({ addresses: createAddressPolicy([]) }) };
  await expect(pin(repo, unlisted)).rejects.toThrow("PROOFLOOP_TRUSTED_HOSTS");
  await expect(testRepositories(unlisted).open(base, null)).rejects.toThrow("PROOFLOOP_TRUSTED_HOSTS");
  expect(other.requests).toEqual([]);

  const headers = { location: `${repo}.git/info/refs?service=git-upload-pack` };
  for (const named of [repo, `${repo}%zz`]) {
    other.intercept(/info\/refs$/, () => ({ status: 302, body: "", headers }));
    await expect(pin(named)).rejects.toThrow(/No redirect is followed.*302/s);
  }
});

test("git connects to the address that a name is pinned to", async () => {
  const hosted = other.host({ a: "1" }, { isPrivate: false });
  const location = `${other.url.replace("127.0.0.1", "pinned.invalid")}/${hosted.name}`;
  const env = { PATH: process.env.PATH, ...settingsEnv(pinning(location, ["127.0.0.1"])) };
  const { stdout } = await promisify(execFile)("git", ["ls-remote", location], { env, cwd: "/" });
  expect(stdout).toContain(git(hosted.folder, "rev-parse", "main"));
});

test("only the owner has the machine's git settings and credential helper", async () => {
  const [HOME, hosted] = [temporaryFolder(), other.host({ a: "1" })];
  writeFiles(HOME, {
    ".gitconfig": "[credential]\nhelper = store\n[user]\nname = Machine\n",
    ".git-credentials": `${other.url.replace("//", `//x-access-token:${TOKEN}@`)}\n`,
  });
  const [repo, env] = [`${other.url}/${hosted.name}`, { PATH: process.env.PATH, HOME }];
  expect((await pin(repo, { env })).base.author.name).toBe("Machine");
  expect(other.requests.at(-1).authorization).toBe(`Basic ${basicCredentials(TOKEN)}`);
  await expect(pin(repo, { env, reach: reachWith({ user: "member" }) })).rejects.toThrow("could not read Username");
});

test("what is kept for one user is not there for another", async () => {
  const [home, hosted] = [temporaryFolder(), github.host({ a: "1" })];
  const { base } = await pin(hosted.name, { home });
  const stranger = testRepositories({ home, reach: reachWith({ user: "member", githubToken: async () => null }) });
  await expect(stranger.open(base, null)).rejects.toThrow("connect a GitHub token");

  const shelfOf = (user) => createStorage(home, user).shelf("dependencies", 8);
  const entry = await shelfOf("one").add("key", async () => {});
  expect([await shelfOf("one").find("key"), await shelfOf("another").find("key")]).toEqual([entry, null]);
});
