// biome-ignore-all lint/suspicious/noTemplateCurlyInString: that is how the file names a variable
import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { faultSentence } from "../protocol/index.ts";
import { commitFiles, temporaryFolder, temporaryRepository, writeFiles } from "../testing/folders.ts";
import { openTestProject } from "../testing/projects.ts";
import { loadServers } from "./load-servers.ts";

const TOKEN = "made-up-token-of-the-worker";
const KEY = "sk-made-up-model-key";
const workerEnv = { TOKEN, PROOFLOOP_SECRET: "made-up-secret-of-the-server" };
const file = (mcpServers) => JSON.stringify({ mcpServers }, null, 1);

async function load(text, operators) {
  const home = temporaryFolder();
  if (operators) writeFiles(home, { ".mcp.json": typeof operators === "string" ? operators : file(operators) });
  const project = {
    files: new Map(),
    read: async () => Buffer.from(text),
    settings: { env: { MODE: "a b", NONE: "" } },
  };
  const { servers, faults } = await loadServers({ home, project, workerEnv, keys: [KEY] });
  return { servers, faults: faults.map(faultSentence) };
}

test("a file as people save it names the same server as a clean one", async () => {
  const clean = await load(file({ docs: { command: "npx", args: ["-y", "docs", "80"] } }));
  const saved = await load(
    '\uFEFF// Ours\r\n{"McpServers": {\r\n"off": {"disabled": "True"}, "docs": {"Type": "STDIO ", "url": "", "timeout": "30", "Command": "cmd", "Args": ["/c", "npx", "-y", "docs", 80,], "env": null, /* */ "autoApprove": []},\r\n},}',
  );
  expect(saved).toEqual({ servers: [{ ...clean.servers[0], line: 3 }], faults: [] });
  expect(clean.servers[0].way).toEqual({ type: "stdio", line: "npx -y docs 80" });
  for (const empty of ["", "{}", "// none\n", file({})]) expect(await load(empty)).toEqual({ servers: [], faults: [] });
});

test("no server of a repository's runs while the operator's file, which may switch it off, is broken", async () => {
  expect(await load(file({ docs: { command: "docs" } }), '{ "mcpServers": { "docs": { "disabled": true }')).toEqual({
    servers: [],
    faults: [expect.stringContaining("not JSON"), expect.stringMatching(/docs.*left out until/)],
  });
});

test("each argument reaches the program as it was written, with its variables filled in", async () => {
  const args = [
    "%s|",
    "it's $(id) `id` $MODE *; \\",
    "",
    "${MODE}!",
    "${NONE:-x}${NONE}${TOKEN:-none}",
    "${HOME}/a",
    "~",
  ];
  const { servers } = await load(
    file({
      one: { command: "printf", args },
      two: { command: "printenv", args: ["A", "PWD"], env: { A: "${workspaceFolder}/'" }, cwd: "/usr" },
    }),
  );
  const printed = servers.map(({ way }) =>
    execFileSync("bash", ["--norc", "-c", way.line], { env: { HOME: "/my home" }, cwd: "/dev" }).toString(),
  );
  expect(printed).toEqual(["it's $(id) `id` $MODE *; \\||a b!|xnone|/my home/a|~|", "/dev/'\n/usr\n"]);
});

test.each([
  ['{\n"mcpServers": {\n"a": {} "b": {}}}', /^\.mcp\.json, line 3: .*comma expected/],
  ['{"a": {"command": "x"}}', /line 1: .*no object "mcpServers"/],
  ["[".repeat(200_000), /nested too deeply/],
  [" ".repeat(300_000), /over 256 KiB/],
  [file({ a: null }), /line 3: The MCP server "a" is left out. It must be an object/],
  [file({ a: {} }), /"command" or a "url"/],
  [file({ a: { command: "x", args: "y z" } }), /args: .*expected array/],
  [file({ a: { command: "x", env: { "A;b": "1" } } }), /env\.A;b/],
  [file({ a: { command: "x\u202Ey" } }), /invisible/],
  [file({ a: { command: "x".repeat(20_000) } }), /over 16000 characters/],
  [file({ a: { type: "ws", url: "ws://a.invalid" } }), /type: .*"stdio"/],
  [file({ a: { url: "file:///a" } }), /http:\/\/ or https:/],
  [file({ a: { url: "https://me:pw@a.invalid" } }), /holds a login/],
  [file({ a: { url: "https://a.invalid", headers: { A: "1\r\nB: 2" } } }), /header A must be one line/],
  [file({ a: { url: "https://a.invalid/${TOKEN}" } }), /needs the variable TOKEN. A repository's server gets none/],
  [file({ a: { command: "${constructor}" } }), /needs the variable constructor/],
])("a broken file or entry is a fault that names its cause (%#)", async (text, fault) => {
  expect(await load(text)).toEqual({ servers: [], faults: [expect.stringMatching(fault)] });
});

test("a broken entry spares the others, up to the limit", async () => {
  const many = Object.fromEntries(Array.from({ length: 25 }, (_, n) => [`s${n}`, { command: n === 1 ? "" : "x" }]));
  const { servers, faults } = await load(file(many));
  expect(servers).toHaveLength(19);
  expect(faults).toEqual([
    expect.stringContaining('"s20" and those after it'),
    expect.stringContaining('"s1" is left out'),
  ]);
});

test("only the operator's HTTP servers get the worker's variables, and the operator's names hold", async () => {
  const { servers, faults } = await load(file({ web: { command: "x" }, banned: { command: "x" } }), {
    web: {
      url: "https://a.invalid/made-up-token-in-the-path/mcp?api_key=written-in-the-url",
      headers: { Authorization: "Bearer ${TOKEN}" },
    },
    banned: { disabled: true },
    own: { url: "https://a.invalid/${PROOFLOOP_SECRET}" },
    local: { command: "x", env: { A: "${TOKEN}" } },
    pasted: { command: "x", env: { A: KEY } },
  });
  expect(servers).toMatchObject([
    { name: "web", isOperators: true, way: { headers: { Authorization: `Bearer ${TOKEN}` } } },
  ]);
  expect(servers[0].secrets).toEqual(
    expect.arrayContaining([TOKEN, "written-in-the-url", "made-up-token-in-the-path"]),
  );
  expect(faults).toEqual([
    expect.stringMatching(/^\$PROOFLOOP_HOME\/\.mcp\.json, line \d+: .*"own".*does not begin with PROOFLOOP_/),
    expect.stringMatching(/"local".*A server in the sandbox gets none/),
    expect.stringMatching(/"pasted".*may not enter a sandbox/),
  ]);
});

test("the file may be a link to another of the base commit", async () => {
  const repo = temporaryRepository({ ".cursor/mcp.json": file({ docs: { command: "x" } }) });
  symlinkSync("./.cursor/mcp.json", join(repo, ".mcp.json"));
  commitFiles(repo, {});
  const { servers } = await loadServers({
    home: temporaryFolder(),
    project: await openTestProject(repo),
    workerEnv,
    keys: [],
  });
  expect(servers).toMatchObject([{ name: "docs", path: ".cursor/mcp.json" }]);
});
