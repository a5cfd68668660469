import { git, temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { expect, test } from "vitest";
import { call, calls, heardIn, submitDecision, submitWork, write } from "./support/agents.ts";
import { FAST_TICK, fileItem, testProject } from "./support/autopilot.ts";
import { castAverages } from "./support/idea.ts";
import { checkoutState, gate, useStage } from "./support/stage.ts";
import { CHECKS, FIXED_SUM, SUM } from "./support/sum.ts";

const stage = useStage((agents) => ({ ...agents.variables, ...FAST_TICK }));
const blockOf = (kind) => (view) => view.blocks.find((block) => block.kind === kind);
const filesOn = ({ repo, branch }) => git(repo, "ls-tree", "--name-only", branch).split("\n");

test("an idea becomes a spec, three dependent items and three proven merges, past a false claim and a regression", async () => {
  const repo = temporaryRepository(SUM);
  const before = checkoutState(repo);
  const project = await testProject(stage.product, { repo, checks: CHECKS });
  const { idea, spec, backlog, mean } = castAverages(stage.agents);
  await project.call("POST /ideas", { text: idea.task, discuss: false });
  await project.reaches("item-3", "completed");

  expect(heardIn(spec.requests("spec").at(-1))).toContain("at least 3 checkboxes");
  expect(heardIn(backlog.requests("task").at(-1))).toContain("No item covers R3.");
  expect((await project.call("GET /documents/spec-1")).text).toContain("- [ ] sum(2, 3) is 5");
  const view = await project.until((now) => now.qa.reports.length > 0 && now);
  expect(view.items).toMatchObject([
    { status: "completed", verdict: "proven", revisions: 1, dependsOn: [], requirements: ["R1"] },
    { status: "completed", verdict: "proven", revisions: 0, dependsOn: ["item-1"] },
    { status: "completed", verdict: "proven", revisions: 1, dependsOn: ["item-2"] },
  ]);
  expect((await project.log("about=item-1&topic=items")).map(({ text }) => text.split(/[.:]/)[0])).toEqual([
    "item-1 was added from spec",
    ...["is assigned", "is in progress", "is pending verification", "needs revision"].map((is) => `item-1 ${is}`),
    ...["is pending verification", "is completed"].map((is) => `item-1 ${is}`),
  ]);
  expect(git(repo, "log", "--first-parent", "--reverse", "--format=%s", `main..${project.branch}`).split("\n")).toEqual(
    [
      "Merge item-1: Make sum add",
      "Merge item-2: Add up a list",
      "Merge item-3: Average a list",
      "Roll back item-3",
      "Merge item-3: Average a list",
    ],
  );
  expect(heardIn(mean.requests("executor").at(-1))).toMatch(/rolled back.*adds.*R3|R3.*rolled back.*adds/s);
  expect(git(repo, "show", `${project.branch}:sum.js`)).toBe(FIXED_SUM.trim());
  expect(checkoutState(repo)).toEqual(before);
  expect(view.rates).toMatchObject({
    unaided: { count: 3, of: 3 },
    neededPerson: { count: 0 },
    claimsRefuted: { count: 2 },
  });
  expect(await project.call("GET /digest")).toMatchObject({ rolledBack: [{ id: "item-3" }], revisions: 2, left: 0 });

  const release = (commit) => project.call("POST /release", { commit });
  expect((await release(view.items[0].commit)).error.message).toContain("another by now");
  expect((await release(view.verified)).error.message).toContain(`git merge ${view.verified}`);
  git(repo, "checkout", "--quiet", "--detach");
  expect(await release(view.verified)).toMatchObject({ httpStatus: 200, branch: "main" });
  expect(git(repo, "rev-parse", "main")).toBe(view.verified);
}, 240_000);

test("an idle project ticks and passes QA with no model, and ticks missed in a stop do not pile up", async () => {
  const asked = stage.agents.requests.length;
  const project = await testProject(stage.product);
  await project.until(({ qa }) => qa.passes > 0);
  await stage.product.kill("SIGKILL");
  await stage.product.revive();
  const { ticks: count } = await project.view();
  await project.until(({ ticks }) => ticks > count + 1);
  const { ticks } = await project.call("GET /ticks?limit=200");
  expect(ticks.some(({ missed }) => missed > 0)).toBe(true);
  for (const [place, tick] of ticks.slice(0, -1).entries())
    expect(tick.number - ticks[place + 1].number).toBe(tick.missed + 1);
  expect(stage.agents.requests.length).toBe(asked);
});

test("work goes by priority, and two items built side by side are each proved on the branch that they join", async () => {
  const project = await testProject(stage.product, { autopilot: false, builders: 2, checks: ["true"] });
  for (const [name, priority] of Object.entries({ low: 0, high: 5, middle: 1 }))
    await project.add({ ...fileItem(stage.agents, name), priority });
  await project.call("POST /resume");
  await project.until(({ counts }) => counts.completed === 3);
  const texts = (await project.log()).map(({ text }) => text);
  expect(texts.flatMap((text) => /takes (item-\d)/.exec(text)?.[1] ?? [])).toEqual(["item-2", "item-3", "item-1"]);
  expect(texts.join("\n")).toContain("proved again there");
  expect(filesOn(project)).toEqual(expect.arrayContaining(["low", "high", "middle"]));
});

test("a gated change waits for the person, and a timeout gives the set answer", async () => {
  const project = await testProject(stage.product, { checks: ["true"], gates: { paths: ["/billing"] } });
  const schema = await project.add(fileItem(stage.agents, "init.sql"));
  const block = await project.until(blockOf("decision"));
  expect(block.message).toContain("It changes a schema: init.sql.");
  expect(filesOn(project)).not.toContain("init.sql");
  await stage.product.answer(block.taskId, "approve");
  await project.reaches(schema, "completed");

  for (const [onTimeout, status] of Object.entries({ reject: "failed", approve: "completed" })) {
    await project.call("PATCH", { gates: { paths: ["/billing"], timeoutMinutes: 0.005, onTimeout } });
    await project.reaches(await project.add(fileItem(stage.agents, `billing/${onTimeout}`)), status);
  }
  expect(git(project.repo, "ls-tree", "--name-only", `${project.branch}:billing`)).toBe("approve");
});

test("a stuck agent is stopped and goes on with advice, and a hopeless item is escalated", async () => {
  const project = await testProject(stage.product, { checks: ["true"] });
  const [hung, reached] = [gate(), gate()];
  const executor = [
    (request) => {
      if (heardIn(request).includes("Write the file at once")) return calls(write("late", "done\n"));
      reached.open();
      return { hold: hung.opened };
    },
    submitWork(),
  ];
  const orchestrator = [
    async () =>
      project
        .call("PATCH", { stuckMinutes: 30 })
        .then(() => submitDecision("retry", "Write the file at once, please.")),
  ];
  const late = await project.add(fileItem(stage.agents, "late", { executor, orchestrator }));
  await reached.opened;
  await project.call("PATCH", { stuckMinutes: 0.05 });
  await project.reaches(late, "completed");
  hung.open();
  expect((await project.log(`about=${late}&by=orchestrator`)).map(({ text }) => text).join()).toContain("is stuck");

  const escalating = [submitDecision("escalate", "Its check asks for a file that must not exist.")];
  const never = await project.add(
    fileItem(stage.agents, "never", { executor: [submitWork()], orchestrator: escalating }),
  );
  await project.add({ title: "After it", dependsOn: [never] });
  expect((await project.until(blockOf("escalation"))).message).toContain("must not exist");
  const findings = await project.until(({ qa }) => qa.findings.length > 1 && qa.findings);
  expect(findings.map(({ kind }) => kind)).toEqual(["circular", "bottleneck"]);
});

test("a spent budget pauses the work and says so, and a pause holds a run where it stands", async () => {
  const project = await testProject(stage.product, {
    checks: ["true"],
    agents: { build: { daily: { tokens: 3000 } } },
  });
  const [held, reached] = [gate(), gate()];
  const first = () => {
    reached.open();
    return { ...calls(write("paid", "done\n")), hold: held.opened };
  };
  const id = await project.add(fileItem(stage.agents, "paid", { executor: [first, submitWork()] }));
  expect((await project.until(blockOf("budget"))).message).toContain("The build agent's daily budget of 3,000 tokens");
  await project.call("PATCH", { agents: {}, budget: { monthly: { cost: 50 } } });
  await reached.opened;
  const { items } = await project.call("POST /pause", { what: "build" });
  expect(await stage.product.task(items[0].taskId)).toMatchObject({ status: "cancelled", projectId: project.id });
  held.open();
  await project.call("POST /resume", { what: "build" });
  expect(await project.reaches(id, "completed")).toMatchObject({ taskId: items[0].taskId, revisions: 0 });
  expect((await project.view()).spending.monthly).toMatchObject({ limit: { cost: 50 } });
});

test("somebody else's bad commit on the branch is traced among good ones and rolled back", async () => {
  const project = await testProject(stage.product, { autopilot: false, checks: ["grep -q a sum.js", "test ! -e bad"] });
  const { repo, branch } = project;
  git(repo, "checkout", "--quiet", branch);
  for (const name of ["one", "bad", "two", "three"]) {
    git(repo, "update-index", "--add", "--cacheinfo", `100644,${git(repo, "rev-parse", "HEAD:sum.js")},${name}`);
    git(repo, "commit", "--quiet", "--message", name);
  }
  git(repo, "checkout", "--quiet", "--force", "main");
  const [start, bad] = [(await project.view()).verified, git(repo, "rev-parse", `${branch}~2`)];
  await project.call("POST /resume");
  await project.until(({ verified }) => verified !== start);
  expect(git(repo, "log", "-1", "--format=%b", branch)).toContain(`This reverts commit ${bad}.`);
  expect(filesOn(project)).toEqual(["one", "package.json", "sum.js", "test", "three", "two"]);
});

test("ideation talks with the person, and decides for itself when nobody answers", async () => {
  const project = await testProject(stage.product);
  await project.call("POST /pause", { what: "spec" });
  const asking = (question) => calls(call("ask", { question }));
  const idea = { title: "Export", summary: "Accountants want every sum as a file that they can open.", research: [] };
  const play = stage.agents.cast({
    ideation: [asking("For whom?"), asking("As what?"), calls(call("submit_idea", idea))],
  });
  await project.call("POST /ideas", { text: play.task });
  await stage.product.answer((await project.until(blockOf("decision"))).taskId, "message", { text: "Accountants." });
  await project.until(({ blocks }) => blocks[0]?.message.includes("As what?"));
  await project.call("PATCH", { questionMinutes: 0.001 });
  await project.until(({ documents }) => documents.length === 2);
  expect(heardIn(play.requests().at(-1))).toMatch(/Accountants\..*Nobody has answered/s);
});

test("bad input names its cause and changes nothing", async () => {
  const project = await testProject(stage.product, { autopilot: false });
  const first = await project.add({ title: "First" });
  const second = await project.add({ title: "Second", dependsOn: [first] });
  const before = await project.log();
  for (const [line, body, cause] of [
    ["POST /items", { title: " " }, "title"],
    ["POST /items", { title: "Third", dependsOn: ["item-9"] }, "no item of this project"],
    [`PATCH /items/${first}`, { dependsOn: [second] }, "wait for each other"],
    [`DELETE /items/${first}`, undefined, `${second} depends on`],
    [`POST /items/${first}/retry`, {}, "only what has failed"],
    ["POST /schedules", { title: "Nightly", cron: "61 * * * *" }, "not a cron line"],
    ["POST /schedules", { title: "Nightly", cron: "0 3 * * *", timezone: "Mars/Base" }, "time zone"],
    ["PATCH", { agents: { spec: { pass: [{ when: "boxes > 2", message: "More." }] } } }, "It may use: text"],
    ["PATCH", { gates: { paths: ["[b-%]a"] } }, "no gitignore pattern"],
    ["PATCH", { agents: { tester: {} } }, "tester"],
    ["POST /pause", { what: "everything" }, "no such part"],
  ])
    expect((await project.call(line, body)).error?.message, line).toContain(cause);
  expect(await project.log()).toEqual(before);
  expect(await stage.product.call("POST /projects", { repo: "/no/such/folder" })).toMatchObject({ httpStatus: 400 });
});
