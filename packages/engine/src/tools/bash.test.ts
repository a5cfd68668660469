import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Command, CommandResult } from "../ports/sandbox.ts";
import { commitFiles, git, writeFiles } from "../testing/folders.ts";
import { errorWith, testAgent } from "./test-agent.ts";

test("a command is announced, shown and reported, without colours or progress bars", async () => {
  const agent = await testAgent();
  const command = String.raw`printf '\033[31mred\033[0m\r\n10%%\r100%%\n' >&2; exit 3`;
  expect(await agent.outcome("bash", { command })).toEqual({
    result: { text: "red\n100%\n[Exit code 3]", isError: true },
    touched: { command },
  });
  expect(agent.steps.slice(0, 3)).toEqual(["before", `watch ${command}`, expect.stringContaining("output \x1b[31m")]);
  expect(agent.steps.at(-1)).toBe("end 3");
  expect(await agent.call("bash", { command: "true" })).toEqual({ text: "[No output]\n[Exit code 0]", isError: false });
  expect(await agent.call("bash", { command: "echo \0" })).toMatchObject(errorWith("NUL"));
});

test.each([100_000, 5_000_000])("%i bytes of output give the start, the end and the size cut", async (size) => {
  const agent = await testAgent();
  const command = `printf start; head -c ${size} /dev/zero | tr '\\0' x; printf FAILED; exit 1`;
  const { text } = await agent.call("bash", { command });
  const [, start = "", cut, end = ""] =
    /^start(x+)\n\[(\d+) bytes cut.*\n(x+)FAILED\n\[Exit code 1\]$/.exec(text) ?? [];
  expect(start.length + Number(cut) + end.length).toBe(size);
  expect(text.length).toBeLessThan(25_000);
});

test("a timeout gives the output so far", async () => {
  const agent = await testAgent();
  const result = await agent.call("bash", { command: "echo begun; sleep 60", timeout: 2 });
  expect(result).toMatchObject(errorWith("begun", "timed out after 2 s"));
});

test("a background command names a log that later commands can read", async () => {
  const agent = await testAgent();
  const command = "until [ -e go ]; do sleep 0.1; done; echo later; sleep 60";
  const { text, isError } = await agent.call("bash", { command, background: true });
  const log = /goes to (\S+):/.exec(text)?.[1];
  expect(isError).toBe(false);
  await expect
    .poll(async () => (await agent.call("bash", { command: `touch go; cat ${log}` })).text)
    .toContain("later");
});

test("a cancel rejects, and ends the command on the page too", async () => {
  const agent = await testAgent();
  const controller = new AbortController();
  const call = agent.call("bash", { command: "echo begun; sleep 60" }, { signal: controller.signal });
  await expect.poll(() => agent.steps).toContain("output begun\n");
  controller.abort();
  await expect(call).rejects.toThrow();
  expect(agent.steps.at(-1)).toBe("end null");
});

test("the timeout has a default and a cap, and the sandbox's other reports are put in words", async () => {
  const agent = await testAgent();
  const real = await agent.context.sandbox();
  const timeouts: number[] = [];
  const reporting = (report: Partial<CommandResult>) => {
    const run = async (command: Command) => {
      timeouts.push(command.timeoutMs);
      return { ...(await real.run(command)), ...report };
    };
    return { sandbox: async () => ({ ...real, run }) };
  };
  const interrupted = reporting({ end: "interrupted", refusedHosts: ["a.invalid", "b.invalid"] });
  expect(await agent.call("bash", { command: "true" }, interrupted)).toMatchObject(
    errorWith("interrupted", "a.invalid, b.invalid"),
  );
  const full = reporting({ end: "disk_full" });
  expect(await agent.call("bash", { command: "true", timeout: 120_000 }, full)).toMatchObject(errorWith("size limit"));
  expect(timeouts).toEqual([120_000, 3_600_000]);
});

test("the guard acts by on_guard, and nothing starts before a yes", async () => {
  const agent = await testAgent({ "src/a": "" });
  const input = { command: "echo first && rm -rf src" };
  const reason = expect.stringContaining('"rm -rf src"');
  expect(await agent.outcome("bash", input)).toEqual({ wait: { kind: "command", ...input, reason } });
  expect(await agent.outcome("bash", input, { onGuard: "abort" })).toEqual({ abort: reason });
  expect(await agent.call("bash", input, { onGuard: "deny" })).toMatchObject(errorWith("rm -rf src", "git-ignored"));
  const refusal = { answer: { approved: false, text: "Keep it" } };
  expect(await agent.call("bash", input, refusal)).toMatchObject(errorWith("refused", "Keep it"));
  expect([agent.steps, existsSync(join(agent.work, "src"))]).toEqual([[], true]);

  await agent.call("bash", input, { answer: { approved: true, text: "" } });
  expect(existsSync(join(agent.work, "src"))).toBe(false);
});

test("git decides which removals need no asking", async () => {
  const agent = await testAgent();
  git(agent.work, "init", "--quiet");
  const ignores = {
    ".gitignore": "dist/\nnode_modules/\nout/\n*.egg-info/\n*.log\nmy cache/\n",
    "web/.gitignore": ".next\n",
  };
  commitFiles(agent.work, { ...ignores, "src/a": "", "out/keep.js": "" });
  writeFiles(agent.work, { "node_modules/a/b": "", "a.egg-info/b": "", "web/dist/a": "", "new/a": "", "a.log": "" });
  symlinkSync("../src", join(agent.work, "node_modules/link"));
  const waits = async (command: string) => "wait" in (await agent.outcome("bash", { command }));

  const risky = [
    "src",
    "new",
    "out",
    "*",
    "dist src",
    ".next",
    "missing",
    "node_modules/link/",
    "node_modules/link/a",
    "'*.txt'",
  ];
  for (const paths of risky) expect(await waits(`rm -rf ${paths}`), paths).toBe(true);
  const ignored = [
    "dist",
    "dist/*",
    "./node_modules/",
    "*.egg-info *.log",
    "*/dist",
    "{dist,node_modules}",
    "'my cache'",
  ];
  for (const paths of ignored) expect(await waits(`rm -rf ${paths}`), paths).toBe(false);
  expect(await waits("cd web && rm -rf .next ../dist")).toBe(false);
  expect(["node_modules", "src/a"].map((path) => existsSync(join(agent.work, path)))).toEqual([false, true]);
});
