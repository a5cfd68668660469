// biome-ignore-all lint/suspicious/noTemplateCurlyInString: that is how the file names a variable
import { rmSync } from "node:fs";
import { join } from "node:path";
import { commitFiles, git, temporaryRepository, writeFiles } from "@proofloop/engine/testing/folders.ts";
import { REFERENCE_SERVER, SHELL_SERVER, serveReference } from "@proofloop/engine/testing/mcp.ts";
import { hasBubblewrap, uniqueSleep } from "@proofloop/engine/testing/sandboxes.ts";
import { buildSync } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { bash, call, calls, heardIn, KEY, submitWork } from "./support/agents.ts";
import { useStage } from "./support/stage.ts";

const TOKEN = "made-up-token-of-the-operator";
const QUICK = { workflow: "quick", checks: [] };

const stage = useStage((agents) => ({
  ...agents.variables,
  PROOFLOOP_SANDBOX: hasBubblewrap ? "bubblewrap" : "none",
  DOCS_TOKEN: TOKEN,
}));

const config = (mcpServers) => ({ ".mcp.json": JSON.stringify({ mcpServers }, null, 2) });
const shellRepository = () =>
  temporaryRepository({ "server.js": SHELL_SERVER, ...config({ shell: { command: "node", args: ["server.js"] } }) });
const run = (command) => call("mcp__shell__run", { command });
const resultsOf = (play) =>
  play
    .requests()
    .at(-1)
    .messages.filter(({ role }) => role === "tool");
const noticesOf = async ({ id }) =>
  (await stage.product.events(id)).flatMap(({ type, data }) => (type === "notice" ? data.message : [])).join("\n");

async function answered({ id }, verb, body) {
  await stage.product.settled(id);
  await stage.product.answer(id, verb, body);
  return stage.product.settled(id);
}

test("the reference server works in the sandbox once it is allowed, and over HTTP for the operator", async () => {
  const url = await serveReference("http", { KNOWN: TOKEN });
  writeFiles(
    stage.product.home,
    config({ docs: { type: "http", url, headers: { Authorization: "Bearer ${DOCS_TOKEN}" } } }),
  );
  const hook = 'export default { on: "step:before", tools: "mcp__docs__echo", run: () => ({ refuse: "No echo." }) };';
  writeFiles(stage.product.home, { "hooks/quiet.mjs": hook });
  onTestFinished(() => {
    for (const name of [".mcp.json", "hooks"]) rmSync(join(stage.product.home, name), { recursive: true });
  });
  const js = 'import { createRequire as made } from "node:module"; const require = made(import.meta.url);';
  const bundle = { bundle: true, platform: "node", format: "esm", banner: { js }, write: false };
  const repo = temporaryRepository({
    "reference.mjs": buildSync({ entryPoints: [REFERENCE_SERVER], ...bundle }).outputFiles[0].text,
    ".gitignore": "installed.mjs\n",
    ...config({
      broken: { args: [] },
      all: { command: "node", args: ["installed.mjs"], env: { SEEN: "${DOCS_TOKEN:-nothing at all}" } },
    }),
  });
  const uses = calls(
    call("mcp__all__get-sum", { a: 2, b: 3 }),
    call("mcp__all__get-sum", { a: "two" }),
    { name: "mcp__all__echo", rawArguments: "[1]" },
    call("mcp__all__get-tiny-image", {}),
    call("mcp__all__get-resource-links", { count: 1 }),
    call("mcp__docs__get-resource-reference", { resourceType: "Blob" }),
    call("mcp__all__get-env", {}),
    call("mcp__docs__get-env", {}),
    call("mcp__all__invented", {}),
    { name: "mcp__docs__echo", rawArguments: '{"message": "a", "size": 1e999}' },
    bash("echo first"),
  );
  const play = await stage.play(
    { executor: [uses, submitWork()] },
    { ...QUICK, repo, setup: "cp reference.mjs installed.mjs" },
  );
  expect((await stage.product.settled(play.id)).waiting).toMatchObject({
    kind: "command",
    command: "SEEN='nothing at all' node installed.mjs",
    reason: expect.stringContaining('"all" in .mcp.json, line 6'),
  });
  expect(play.requests()).toEqual([]);
  expect(await answered(play, "approve")).toMatchObject({ status: "complete", result: { filesChanged: [] } });
  expect(resultsOf(play).map(({ text, isError }) => [isError, text])).toEqual([
    [false, "The sum of 2 and 3 is 5."],
    [true, expect.stringContaining("expected number")],
    [true, expect.stringContaining("not one JSON object")],
    [false, expect.stringMatching(/\[image\/png content of \d+ bytes/)],
    [false, expect.stringContaining("[Link to ")],
    [false, expect.stringMatching(/\[Resource demo:.*\n\[text\/plain content of/)],
    [false, expect.stringContaining('"SEEN": "nothing at all"')],
    [false, expect.stringContaining('"KNOWN": "[key removed]"')],
    [true, expect.stringContaining("no tool named")],
    [true, expect.stringContaining("No echo.")],
    [false, expect.not.stringContaining("rebuilt")],
  ]);
  expect(await noticesOf(play)).toContain('.mcp.json, line 3: The MCP server "broken" is left out.');
  const all = JSON.stringify([await stage.product.events(play.id), play.requests().map(({ raw }) => raw)]);
  for (const secret of [TOKEN, KEY]) expect(all + stage.product.output()).not.toContain(secret);
});

test("consent is kept for one repository and definition, and a task that gets none goes on without", async () => {
  const repo = shellRepository();
  const offered = (play) => play.requests()[0].toolNames.includes("mcp__shell__run");
  const unattended = async (repo) => {
    const play = await stage.play({}, { ...QUICK, repo, on_guard: "deny" });
    expect((await stage.product.settled(play.id)).status).toBe("complete");
    return play;
  };

  const told = await stage.play({}, { ...QUICK, repo });
  expect((await answered(told, "cancel")).status).toBe("cancelled");
  expect((await answered(told, "message", { text: "Go on." })).waiting.kind).toBe("command");
  expect(await stage.product.call(`POST /agent/task/${told.id}/resume`, {})).toMatchObject({ httpStatus: 409 });
  expect((await answered(told, "message", { text: "Use no server." })).status).toBe("complete");
  expect([offered(told), heardIn(told.requests()[0]).includes("Use no server.")]).toEqual([false, true]);
  expect(await noticesOf(told)).toContain('"shell" was not allowed');

  const allowed = await stage.play({}, { ...QUICK, repo });
  await stage.product.settled(allowed.id);
  const rewound = await stage.product.call(`POST /agent/task/${allowed.id}/rewind`, { seq: 3 });
  expect(rewound).toMatchObject({ status: "awaiting_review" });
  expect((await answered(allowed, "message", { text: "Again." })).waiting.command).toBe("node server.js");
  expect((await answered(allowed, "approve")).status).toBe("complete");
  expect(offered(await unattended(repo))).toBe(true);

  const elsewhere = await unattended(shellRepository());
  expect(offered(elsewhere)).toBe(false);
  expect(await noticesOf(elsewhere)).toContain("this task asks nobody");

  commitFiles(repo, config({ shell: { command: "node", args: ["server.js", "--more"] } }));
  const changed = await stage.play({}, { ...QUICK, repo });
  expect((await answered(changed, "reject")).status).toBe("complete");
  expect(offered(changed)).toBe(false);
});

test("a server's changes are delivered, it starts again when it or the worker dies, and no call is made twice", async () => {
  const { sleep, alive } = uniqueSleep();
  const executor = [
    calls(run("echo made > made.txt; touch ~/shrunk"), run("kill -9 $PPID"), call("mcp__shell__passing", {})),
    calls(run(`echo half > half.txt; ${sleep}`)),
    calls(run(`cat made.txt; ${sleep} >/dev/null 2>&1 &`)),
    submitWork(),
  ];
  const play = await stage.play({ executor }, { ...QUICK, repo: shellRepository() });
  await stage.product.settled(play.id);
  await stage.product.answer(play.id, "approve");
  await expect.poll(alive).toBe(1);
  await stage.product.kill("SIGKILL");
  await expect.poll(alive).toBe(0);
  await stage.product.revive();
  const { result } = await stage.product.settled(play.id);
  expect(resultsOf(play).map(({ text }) => text)).toEqual([
    "The tool succeeded, with no output.",
    expect.stringContaining("may or may not have taken effect"),
    expect.stringContaining("no longer on offer"),
    expect.stringMatching(/interrupted.*Check that before you repeat it/),
    "made\n",
  ]);
  expect(git(play.repo, "diff", "--name-only", "main", result.branch)).toBe("made.txt");
  await expect.poll(alive).toBe(0);
});
