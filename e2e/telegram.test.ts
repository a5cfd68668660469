import { git, temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { BOT_TOKEN, startTelegram, type TelegramStandIn } from "@proofloop/engine/testing/telegram/index.ts";
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from "vitest";
import { call, calls, heardIn, submitPlan, submitWork, write } from "./support/agents.ts";
import { FAST_TICK, fileItem, testProject } from "./support/autopilot.ts";
import { filesHolding } from "./support/files.ts";
import { gate, useStage } from "./support/stage.ts";
import { testTeam } from "./support/team.ts";
import { type Phone, pairPhone, phoneOf } from "./support/telegram.ts";
import { addMember } from "./support/users.ts";

const [OWNER, MEMBER, STRANGER, GROUP, SUPERGROUP] = [5_000_000_001, 12, 13, -40, -1_000_000_000_040];

let telegram: TelegramStandIn;
let phone: Phone;
beforeAll(async () => {
  telegram = await startTelegram();
});
const stage = useStage(({ variables }) => ({ ...variables, ...telegram.variables, ...FAST_TICK }));
beforeAll(async () => {
  phone = await pairPhone(stage.product, telegram, OWNER);
  await choose({ verbosity: "quiet" });
});
afterEach(() => expect(telegram.rejections.splice(0)).toEqual([]));
afterAll(() => telegram.close());

const choose = (change) => stage.product.call("PATCH /telegram", change);
const tasks = async () => (await stage.product.call("GET /agent/tasks")).tasks;

async function answerTo(from, message, button) {
  const count = telegram.answers.length;
  telegram.press(from, message, button);
  await expect.poll(() => telegram.answers.length).toBe(count + 1);
  return telegram.answers.at(-1);
}

test("a stranger gets nothing, whatever they send, and a code works once", async () => {
  const member = await addMember(stage.product, "member@example.test");
  const { code } = await member.call("POST /telegram/code");
  for (const text of ["Delete it all", "/status", "/start", "/start AAAAAAAAAAAA"]) telegram.say(STRANGER, text);
  const second = phoneOf(telegram, MEMBER);
  second.say(`/pair ${code.toLowerCase()}`);
  telegram.say(STRANGER, `/start ${code}`);
  second.say("/status");
  await second.read("No task is at work.");
  expect(telegram.chats.sent.filter(({ chat }) => chat === STRANGER)).toEqual([]);
  expect(await tasks()).toEqual([]);
  expect(await member.call("GET /telegram")).toMatchObject({
    pairing: { account: "@account12" },
    bot: { trouble: null },
  });
});

test("/plan plans first, a reply revises, and a button pressed by another, late or twice changes nothing", async () => {
  const repo = temporaryRepository({ "a.txt": "a\n" });
  await choose({ repo });
  onTestFinished(() => choose({ repo: null }));
  const play = stage.agents.cast({
    planner: [submitPlan("First <plan> & more"), submitPlan("Second plan")],
    executor: [calls(write("b.txt", "b\n")), submitWork()],
  });
  telegram.repeat(phone.say(`/plan ${play.task}`));
  const first = await phone.read("First <plan> & more");
  const [{ id }, ...others] = await tasks();
  expect(others).toEqual([]);
  phone.say("Keep it small", { replyTo: first });
  const second = await phone.read("Second plan");
  expect(heardIn(play.requests("planner").at(-1))).toContain("Keep it small");

  const waiting = await stage.product.task(id);
  const [approve, reject] = second.buttons;
  expect(await answerTo(STRANGER, second, approve)).toBeNull();
  expect(await answerTo(MEMBER, second, reject)).toContain("no task");
  expect(await answerTo(OWNER, first, first.buttons[0])).not.toBe("Approved.");
  expect(await stage.product.task(id)).toEqual(waiting);
  expect(await answerTo(OWNER, second, approve)).toBe("Approved.");
  expect(await answerTo(OWNER, second, reject)).not.toBe("Rejected.");
  const { text } = await phone.read("is complete");
  expect(git(repo, "show", `${/Branch: (\S+)/.exec(text)[1]}:b.txt`)).toBe("b");
  expect(second.buttons).toEqual([]);
});

test("notices name tools and edits, a burst of 500 edits is merged, and /cancel stops a task", async () => {
  await choose({ verbosity: "all" });
  onTestFinished(() => choose({ verbosity: "quiet" }));
  const [told, never] = [gate(), gate()];
  const burst = Array.from({ length: 500 }, (_, place) => write(`many/${place % 50}.txt`, `<${place}>\n`));
  const executor = [
    calls(write("x_<y>.txt", "one & two\n")),
    () => told.opened.then(() => calls(...burst)),
    { hold: never.opened },
  ];
  const before = telegram.chats.sent.length;
  const said = () => telegram.chats.sent.slice(before).map(({ text }) => text);
  phone.say(stage.agents.cast({ executor }).task);
  await expect
    .poll(() => said().join("\n"))
    .toMatch(/x_<y>\.txt \+1 −0\n\+one & two.*executor: write x_<y>\.txt \([\d.]+ s\)/s);
  told.open();
  await phone.read("+<499>");
  expect(said().length).toBeLessThan(100);
  phone.say("/cancel");
  await phone.read("is cancelled");
  expect((await tasks())[0].status).toBe("cancelled");
});

test("an outage and a crash lose no decision and no report, and an agent's own chat follows its group", async () => {
  const project = await testProject(stage.product, { checks: ["true"] });
  phone.say("/here qa", { chat: GROUP });
  await phone.read("The qa agent", GROUP);
  phone.say("/pause");
  await phone.read("Paused");
  expect((await project.view()).autopilot).toBe(false);
  const { title, description } = fileItem(stage.agents, "schema.sql");
  phone.say(`/add ${title}\n${description}`);
  await phone.read("item-1 is in the backlog");

  telegram.trouble = "down";
  telegram.chats.migrated.set(GROUP, SUPERGROUP);
  telegram.chats.known.add(SUPERGROUP);
  await project.call("POST /resume");
  await project.until(({ blocks }) => blocks.length > 0);
  await expect.poll(async () => (await stage.product.call("GET /telegram")).bot.trouble).toContain("502");
  await stage.product.kill("SIGKILL");
  telegram.trouble = null;
  await stage.product.revive();
  const review = await phone.read("It changes a schema: schema.sql.");
  expect(await answerTo(OWNER, review, review.buttons[0])).toBe("Approved.");
  await phone.read("has completed an item", SUPERGROUP);
  await phone.read("QA report", SUPERGROUP);
  expect(telegram.rejections.splice(0)).toEqual([expect.stringContaining("upgraded to a supergroup")]);
  expect(await project.view()).toMatchObject({
    items: [{ source: "telegram" }],
    settings: { agents: { qa: { chat: String(SUPERGROUP) } } },
  });
});

test("a group is heard as soon as it is a supergroup, and what it refuses arrives in the private chat", async () => {
  const [group, forum] = [-50, -1_000_000_000_050];
  const member = await addMember(stage.product, "forum@example.test");
  const own = await pairPhone(member, telegram, MEMBER + 100);
  own.say("/here", { chat: group });
  await own.read("Your notices come here", group);
  telegram.upgrade(STRANGER, group, forum);
  telegram.chats.hushed.add(forum);
  own.say("/status", { chat: forum });
  await own.read("No task is at work.");
  expect(telegram.rejections.splice(0)).toEqual(["sendMessage: Bad Request: TOPIC_CLOSED"]);
  expect((await member.call("GET /telegram")).pairing.chat).toBe(String(forum));
});

test("by webhook, only Telegram is heard, a question is answered by a reply, and the token is nowhere", async () => {
  const { product } = stage;
  await product.kill("SIGTERM");
  await product.revive({ PROOFLOOP_TELEGRAM_WEBHOOK: product.url });
  const forged = { update_id: 1, message: { from: { id: OWNER }, chat: { id: OWNER, type: "private" }, text: "Go" } };
  expect((await product.call("POST /telegram/webhook", forged)).httpStatus).toBe(401);
  const asking = calls(call("ask", { question: `Is ${BOT_TOKEN} yours?` }));
  const play = stage.agents.cast({ planner: [asking, submitPlan()] });
  phone.say(play.task);
  const question = await phone.read("has a question");
  const secret = { "x-telegram-bot-api-secret-token": telegram.webhookSecret() };
  const statusOf = async (body) => (await product.request("/telegram/webhook", body, secret)).status;
  expect([await statusOf("[".repeat(50_000)), await statusOf("x".repeat(2 ** 20 + 1))]).toEqual([400, 413]);
  phone.say("It is.", { replyTo: question });
  await phone.read("is complete");
  expect(heardIn(play.requests("planner").at(-1))).toContain("It is.");
  expect(question.text + product.output()).not.toContain(BOT_TOKEN);
  expect(filesHolding(product.home, BOT_TOKEN)).toEqual([]);
});

test("of two workers one polls, keeps trying through 409s, and sends a long plan in valid pieces", async (context) => {
  const own = await startTelegram();
  onTestFinished(own.close);
  own.trouble = "conflict";
  const team = await testTeam(context, ({ variables }) => ({
    ...variables,
    ...own.variables,
    PROOFLOOP_LEASE_SECONDS: "5",
  }));
  const workers = await Promise.all([team.addWorker(), team.addWorker()]);
  const status = async () => (await team.product.call("GET /telegram")).bot?.trouble;
  await expect.poll(status).toContain("The bot can't hear. Another program is listening");
  own.trouble = null;
  const paired = await pairPhone(team.product, own, OWNER);
  const [poller, ...otherPollers] = workers.filter((worker) => worker.output().includes("The Telegram bot is ready"));
  expect(otherPollers).toEqual([]);

  await poller.kill("SIGKILL");
  const summary = `${"snake_case <a> & 😀 ".repeat(450)}END`;
  paired.say(`/plan ${team.agents.cast({ planner: [submitPlan(summary)] }).task}`);
  const last = await paired.read("Reply to have it revised.");
  const pieces = own.chats.sent.slice(own.chats.sent.findIndex(({ text }) => text.includes("has a plan")));
  const spaceless = (text) => text.replace(/\s/g, "");
  expect(spaceless(pieces.map(({ text }) => text).join(""))).toContain(spaceless(summary));
  expect(pieces.filter(({ buttons }) => buttons.length > 0)).toEqual([last]);
  expect(own.rejections).toEqual([]);
});
