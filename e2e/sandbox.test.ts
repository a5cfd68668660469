import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { commitFiles, git, temporaryFolder, temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { describeKinds, uniqueSleep } from "@proofloop/engine/testing/sandboxes.ts";
import { describe, expect, onTestFinished, test } from "vitest";
import { bash, calls, edit, heardIn, submitWork, write } from "./support/agents.ts";
import { NO_LEFTOVERS, watchLeftovers } from "./support/leftovers.ts";
import { checkoutState, gate, useStage } from "./support/stage.ts";
import { FIX, FIX_WITH_TEST, FIXED_SUM, NEW_TEST, SUM } from "./support/sum.ts";

const { PATH, DOCKER_HOST, PROOFLOOP_TEST_IMAGE } = process.env;

const stage = useStage((agents) => ({
  ...agents.variables,
  DOCKER_HOST,
  PROOFLOOP_SANDBOX_IMAGE: PROOFLOOP_TEST_IMAGE,
  PROOFLOOP_DENY: "*.db",
  PROOFLOOP_MAX_FILE_MB: "2",
  PROOFLOOP_MAX_CHANGE_MB: "3",
  SERVER_ONLY: "made-up-setting",
}));

const quick = (executor, body = {}) => stage.play({ executor }, { workflow: "quick", ...body });
const changedOn = (repo, branch) => git(repo, "diff", "--name-only", "main", branch).split("\n");

let settings = { PROOFLOOP_SANDBOX: "none" };

async function serveWith(wanted) {
  if (JSON.stringify(wanted) === JSON.stringify(settings)) return;
  settings = wanted;
  await stage.product.kill("SIGTERM");
  await stage.product.revive({ PATH, DOCKER_HOST, ...wanted });
}

describe("in any sandbox", () => {
  test("setup and checks never wait for input, and a run goes on after its runner is killed", async () => {
    const commit = "git -c user.name=T -c user.email=t@t commit --allow-empty 2>&1 | grep 'empty commit message'";
    const unattended = `! read answer && git log >/dev/null && ${commit} && [ "$CI" = true ]`;
    const { id, requests } = await quick([FIX_WITH_TEST, calls(bash("kill -9 $PPID; sleep 300")), submitWork()], {
      setup: unattended,
      checks: [`${unattended} && node --test`],
    });
    expect(await stage.product.settled(id)).toMatchObject({ status: "complete", proof: { verdict: "proven" } });
    expect(heardIn(requests("executor")[2])).toContain("The command was interrupted");
  });

  test.each([0, 1])("a repository with %i commits on trunk gets its branch and no setting", async (commits) => {
    const repo = temporaryFolder();
    git(repo, "init", "--quiet", "--initial-branch=trunk");
    const history = commits ? [commitFiles(repo, { "old.txt": "old" })] : [];
    const before = checkoutState(repo);
    const { id } = await quick([calls(write("new.txt", "new")), submitWork()], { repo, checks: [] });
    const { result } = await stage.product.settled(id);

    expect(git(repo, "rev-list", result.branch).split("\n").slice(1)).toEqual(history);
    expect(git(repo, "show", `${result.branch}:new.txt`)).toBe("new");
    expect(checkoutState(repo).map((part) => part.trim())).toEqual(before);
    expect(existsSync(join(stage.product.home, "../.gitconfig"))).toBe(false);
  });

  test("a submodule and an LFS file are named first and stay as they are, and a nested repository arrives as files", async () => {
    const repo = temporaryRepository({
      ".gitattributes": "*.png filter=lfs\n",
      ".gitignore": "dist/\n",
      "dist/keep.js": "old",
      "logo.png": `version https://git-lfs.github.com/spec/v1\noid sha256:${"a".repeat(64)}\nsize 12\n`,
    });
    git(repo, "update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},vendor/lib`);
    git(repo, "commit", "--quiet", "--message", "Add a submodule");
    const work = calls(edit("dist/keep.js", "old", "new"), bash("git init -q inner && echo a >inner/a.txt"));
    const { id } = await quick([work, submitWork()], { repo, checks: [] });
    const { result } = await stage.product.settled(id);

    expect(changedOn(repo, result.branch)).toEqual(["dist/keep.js", "inner/a.txt"]);
    const events = await stage.product.events(id);
    const beforeWork = events.slice(0, events.findIndex(({ data }) => data.status === "executing") + 2);
    expect(beforeWork.find(({ type }) => type === "notice").data.message).toMatch(/vendor\/lib.*logo\.png/s);
  });

  test("the operator's deny list and size limits hold for what commands write", async () => {
    const repo = temporaryRepository({ "users.db": "rows", "old.db": "rows" });
    const fill = "head -c 1900000 /dev/zero | tee a >b; head -c 2100000 /dev/zero >huge";
    const work = calls(bash(`test ! -e old.db && echo mine >users.db && ${fill}`));
    const { id, requests } = await quick([work, submitWork()], { repo, checks: [] });
    const { result } = await stage.product.settled(id);

    expect(changedOn(repo, result.branch)).toEqual(["a"]);
    const leftOut = [...heardIn(requests("executor")[1]).matchAll(/^- (b|huge|users\.db): /gm)];
    expect(leftOut.map(([, path]) => path).sort()).toEqual(["b", "huge", "users.db"]);
  });
});

test("with no sandbox to be had, auto names the fixes, runs nothing, and goes on once there is one", async () => {
  const [tools, ran] = [temporaryFolder(), join(temporaryFolder(), "ran")];
  for (const tool of ["git", "rm"]) {
    const program = PATH.split(":").map((folder) => join(folder, tool));
    symlinkSync(program.find(existsSync), join(tools, tool));
  }
  await serveWith({ PROOFLOOP_SANDBOX: "auto", PATH: tools, DOCKER_HOST: `unix://${tools}/docker.sock` });
  const { id, requests } = await quick([FIX_WITH_TEST, submitWork()], { setup: `echo yes >${ran}` });

  expect((await stage.product.settled(id)).error).toMatchObject({
    code: "sandbox_unavailable",
    recoverable: true,
    message: expect.stringMatching(/Install and start Docker.*bubblewrap.*PROOFLOOP_SANDBOX=none/s),
  });
  expect([requests(), existsSync(ran)]).toEqual([[], false]);

  await serveWith({ PROOFLOOP_SANDBOX: "none" });
  await stage.product.answer(id, "resume");
  expect(await stage.product.settled(id)).toMatchObject({ status: "complete" });
  expect(readFileSync(ran, "utf8")).toBe("yes\n");
});

describeKinds(["bubblewrap", "docker"], (kind) => {
  test("a task that goes on in another sandbox is labelled with that one", async () => {
    await serveWith({ PROOFLOOP_SANDBOX: "none" });
    const { id } = await stage.play({}, { mode: "plan" });
    expect(await stage.product.settled(id)).toMatchObject({ sandbox: "none" });
    await serveWith({ PROOFLOOP_SANDBOX: kind });
    await stage.product.answer(id, "approve");
    expect(await stage.product.settled(id)).toMatchObject({ status: "complete", sandbox: kind });
  });

  /** A task whose second reply leaves one process in the background and waits on another. */
  async function startBusyTask() {
    await serveWith({ PROOFLOOP_SANDBOX: kind });
    const leftovers = watchLeftovers(stage.product, { docker: kind === "docker" });
    const { sleep, alive } = uniqueSleep();
    const task = await quick([
      FIX_WITH_TEST,
      calls(bash(`trap '' TERM; setsid ${sleep} & ${sleep}; true`)),
      submitWork(),
    ]);
    await expect.poll(alive).toBe(2);
    const { processes, folders, containers } = leftovers();
    expect(processes).toContain(sleep);
    expect([folders.length > 0, containers.length > 0]).toEqual([true, kind === "docker"]);
    return { ...task, leftovers };
  }

  test("a task ends proven, sees nothing of the server, and leaves nothing behind", async () => {
    const { product } = stage;
    await serveWith({ PROOFLOOP_SANDBOX: kind });
    const leftovers = watchLeftovers(product, { docker: kind === "docker" });
    const repo = temporaryRepository(SUM);
    // Counted inside, since the server would hide a key in a command's output. The key and the token are made-up too.
    const count = (text) => `$(cat /proc/[0-9]*/environ 2>/dev/null | grep -ac ${text})`;
    const visible = `$(ls -d ${product.home} ${repo} ${import.meta.filename} /tmp 2>/dev/null)`;
    const look = `echo "at $PWD, secrets ${count("made-up")}, sees ${visible}."; [ ${count("CI=true")} -gt 0 ]`;
    const submit = () => {
      expect(leftovers().processes).toContain("sleep 300");
      return submitWork();
    };
    const { id, requests } = await stage.play(
      { executor: [calls(FIX, NEW_TEST, bash(look), bash("sleep 300", { background: true })), submit] },
      { repo, checks: ["node --test", look] },
    );

    const { status, proof, result } = await product.settled(id);
    expect([status, proof.verdict]).toEqual(["complete", "proven"]);
    for (const text of [heardIn(requests("executor")[1]), proof.checks[1].output]) {
      expect(text).toContain("at /workspace, secrets 0, sees /tmp.");
    }
    expect(`${git(repo, "show", `${result.branch}:sum.js`)}\n`).toBe(FIXED_SUM);
    await expect.poll(leftovers).toEqual(NO_LEFTOVERS);
  });

  test("a cancelled task leaves nothing behind", async () => {
    const { id, leftovers } = await startBusyTask();
    expect(await stage.product.answer(id, "cancel")).toMatchObject({ status: "cancelled" });
    await expect.poll(leftovers).toEqual(NO_LEFTOVERS);
  });

  test("a killed server's processes die with it, and its next start finishes the task and removes the rest", async () => {
    const { id, leftovers } = await startBusyTask();
    await stage.product.kill("SIGKILL");
    await expect.poll(leftovers).toMatchObject({ containers: [], processes: [] });
    expect(leftovers().folders).not.toEqual([]);

    await stage.product.revive();
    expect(await stage.product.settled(id)).toMatchObject({ status: "complete", proof: { verdict: "proven" } });
    await expect.poll(leftovers).toEqual(NO_LEFTOVERS);
  });
});

describeKinds(["docker"], () => {
  test("a daemon that goes away stops the task with its cause, and a resume goes on from the checkpoint", async () => {
    const [path, open] = [join(temporaryFolder(), "docker.sock"), new Set()];
    const relay = createServer({ allowHalfOpen: true }, (client) => {
      const daemon = connect({ path: DOCKER_HOST.replace("unix://", ""), allowHalfOpen: true });
      for (const socket of [client, daemon]) open.add(socket.on("error", () => {}));
      client.pipe(daemon).pipe(client);
    }).listen(path);
    const cut = () => {
      relay.close();
      for (const socket of open) socket.destroy();
    };
    onTestFinished(cut);
    await serveWith({ PROOFLOOP_SANDBOX: "docker", DOCKER_HOST: `unix://${path}` });
    const [reached, gone] = [gate(), gate()];
    const afterCut = async () => {
      reached.open();
      await gone.opened;
      return calls(bash("true"), bash("true"));
    };
    const { id, repo } = await quick([calls(FIX), afterCut, submitWork()], { checks: [] });
    await reached.opened;
    cut();
    gone.open();
    expect((await stage.product.settled(id)).error).toMatchObject({
      code: "sandbox_unavailable",
      message: expect.stringMatching(/^Docker has gone away, and the work so far is kept/),
    });
    relay.listen(path);
    await stage.product.answer(id, "resume");
    const { result } = await stage.product.settled(id);
    expect(changedOn(repo, result.branch)).toEqual(["sum.js"]);
  });
});

// Last, since the server keeps these settings.
describeKinds(["bubblewrap"], (kind) => {
  test("a stalled model, and commands past the limits on memory and processes, are named and cost no work", async () => {
    await serveWith({
      PROOFLOOP_SANDBOX: kind,
      PROOFLOOP_SANDBOX_MEMORY_MB: "300",
      PROOFLOOP_SANDBOX_PROCESSES: "60",
      PROOFLOOP_MODEL_IDLE_SECONDS: "1",
    });
    const stalls = [{ ...calls(write("stray.txt", "x")), fault: "keep_alives" }];
    const crowd = `const all = Array.from({ length: 80 }, () => child_process.spawn("sleep", ["60"]));
      for (const one of all) if (one.on("error", ({ code }) => console.log(code)).pid) one.kill();`;
    const hogs = calls(bash("node -e 'Buffer.alloc(400e6, 1)'"), bash(`node -e '${crowd}'`));
    const { id, repo, requests } = await quick([calls(FIX), () => stalls.shift() ?? hogs, submitWork()], {
      checks: [],
    });

    const { result } = await stage.product.settled(id);
    expect(changedOn(repo, result.branch)).toEqual(["sum.js"]);
    const retry = (await stage.product.events(id)).find(({ type }) => type === "retry");
    expect(retry.data.message).toContain("wrote nothing for 1 second");
    // With no control group, the program is refused the memory and says so itself.
    expect(heardIn(requests().at(-1))).toMatch(/(sandbox's memory limit|allocation failed).*EAGAIN/s);
  });
});
