import { once } from "node:events";
import { uniqueSleep } from "@proofloop/engine/testing/sandboxes.ts";
import { Redis } from "ioredis";
import { expect, onTestFinished, test } from "vitest";
import { bash, calls, heardIn, KEY, submitVerdict, submitWork } from "./support/agents.ts";
import { bearer, connectShells } from "./support/shells.ts";
import { gate, useStage } from "./support/stage.ts";
import { FIX_WITH_TEST } from "./support/sum.ts";
import { testTeam } from "./support/team.ts";
import { addMember } from "./support/users.ts";

// One place, so that a shell which held it would stop every other task.
const stage = useStage((agents) => ({ ...agents.variables, PROOFLOOP_CONCURRENCY: "1" }));

const patchOf = async (id) => (await stage.product.request(`/agent/task/${id}/patch`)).text();
const QUICK = { workflow: "quick", checks: [] };

test("a shell shares the agent's sandbox, and what the person changes there is their edit", async () => {
  const { product } = stage;
  const [executing, verifying] = [gate(), gate()];
  const play = await stage.play(
    {
      executor: [
        calls(bash("echo from-the-$((40 + 2)) > ~/note")),
        () => executing.opened.then(() => FIX_WITH_TEST),
        submitWork(),
      ],
      verifier: [calls(bash("echo scratch > scratch.txt")), () => verifying.opened.then(() => submitVerdict())],
    },
    { review: true },
  );
  await expect.poll(() => play.requests("executor").length).toBe(2);
  const client = await connectShells(product.url, play.id);
  await client.open("a");
  client.type("a", 'cat ~/note; echo "CI=[$CI]"; echo mine > mine.txt\r');
  await client.shows("a", /from-the-42\s+CI=\[\]/);
  await expect.poll(() => patchOf(play.id)).toContain("+mine");
  executing.open();

  await expect.poll(() => play.requests("verifier").length).toBe(2);
  expect(heardIn(play.requests("executor").at(-1))).toContain("+mine");
  client.type("a", "echo late > late.txt; echo wrote-$((1 + 1))\r");
  await client.shows("a", "wrote-2");
  verifying.open();
  expect((await product.settled(play.id)).status).toBe("awaiting_review");
  await expect.poll(() => patchOf(play.id)).toContain("+late");
  expect(await patchOf(play.id)).not.toContain("scratch");
  client.type("a", "echo [$(ls)]\r");
  await client.shows("a", "[late.txt mine.txt package.json sum.js test]");

  const other = await stage.play({}, QUICK);
  expect((await product.settled(other.id)).status).toBe("complete");

  const { sleep, alive } = uniqueSleep();
  client.type("a", `echo last > last.txt; setsid ${sleep} &\r`);
  await expect.poll(alive).toBe(1);
  await product.answer(play.id, "cancel");
  await client.hears({ type: "ended", shell: "a", reason: expect.stringContaining("The task ended") });
  await expect.poll(alive).toBe(0);
  await expect.poll(() => patchOf(play.id)).toContain("+last");
});

test("a save beside the agent's command is kept, a key is not, and a restless file lets the proof end", async () => {
  const { product } = stage;
  const thinking = gate();
  const check = "touch ~/on; until [ -e ~/go ] || [ ! -e ~/wait ]; do sleep 0.05; done";
  const { id, requests } = await stage.play(
    { executor: [() => thinking.opened.then(() => calls(bash(check))), submitWork()] },
    { ...QUICK, review: true },
  );
  await expect.poll(() => requests("executor").length).toBe(1);
  const client = await connectShells(product.url, id);
  await client.open("a");
  client.type("a", `touch ~/wait; echo first > mine.txt; echo ${KEY} > key.txt\r`);
  await client.hears({ type: "notice", message: expect.stringContaining("key.txt (holds a key)") });
  thinking.open();
  client.type("a", "until [ -e ~/on ]; do sleep 0.05; done; echo on-$((1 + 1))\r");
  await client.shows("a", "on-2");
  client.type("a", "echo second > mine.txt; touch ~/go\r");
  await product.settled(id);
  expect(await patchOf(id)).toContain("+second");
  expect(await patchOf(id)).not.toContain(KEY);

  client.type("a", "while sleep 0.5; do date +%N | tee -a dev.log; done\r");
  await client.hears({ type: "notice", message: expect.stringContaining("dev.log keeps changing") });
  await product.answer(id, "approve");
  expect((await product.settled(id)).status).toBe("complete");
});

test("an ended task gets a shell after its setup, with no event, and a flood reaches no page that lags", async () => {
  const { product } = stage;
  const { id } = await stage.play({}, { ...QUICK, setup: "echo set-$((3 + 4)) | tee ~/ready" });
  await product.settled(id);
  const lastEvent = async () => (await product.events(id)).at(-1);
  const before = await lastEvent();
  const client = await connectShells(product.url, id);
  await client.open("a");
  expect(client.text("a")).toMatch(/Setting up.*\s+set-7/);

  // It would keep xterm, and so the whole server, busy for minutes.
  client.type("a", "printf 'x\\e[2000000000b\\e[2000000000L'; yes $(printf %090d 0)\r");
  const received = () => client.news.reduce((sum, news) => sum + (news.type === "output" ? news.text.length : 0), 0);
  await expect.poll(received).toBeGreaterThan(500_000);
  expect((await product.request("/health")).status).toBe(200);
  const second = await connectShells(product.url, id);
  await second.hears({ type: "shells", shells: [{ shell: "a", number: 1 }] });
  second.watch("a");
  await expect.poll(() => second.text("a").length).toBeGreaterThan(300_000);
  second.type("a", "\x03");
  second.type("a", "echo calm-$((4 + 4))\r");
  // As a page does. To ask for the whole screen at each look would leave a busy server no time for the output.
  function keepUp() {
    second.send({ type: "drawn", shell: "a", characters: 1_000_000 });
    return second.text("a").slice(-200);
  }
  await expect.poll(keepUp).toContain("calm-8");
  expect(received()).toBeLessThan(540_000);
  client.send({ type: "drawn", shell: "a", characters: received() });
  await client.shows("a", "calm-8");

  for (const shell of "bcdef") await client.open(shell);
  client.send({ type: "open", shell: "g" });
  await client.hears({ type: "ended", shell: "g", reason: expect.stringContaining("6 shells") });
  client.type("b", "exit\r");
  await second.hears({ type: "ended", shell: "b", reason: null });
  expect(await lastEvent()).toEqual(before);

  await product.answer(id, "message", { text: "Once more." });
  expect((await product.settled(id)).status).toBe("complete");
});

test("only a task's owner gets in, as a builder and from Proofloop's own page, and only for as long", async () => {
  const { product, agents } = stage;
  const member = await addMember(product, "member@example.test");
  const id = await member.start({ task: agents.cast({}).task, mode: "execute", ...QUICK });
  await member.settled(id);
  const connect = (headers) => connectShells(product.url, id, headers);
  async function refusalOf(client) {
    if (client.socket.readyState !== client.socket.CLOSED) await once(client.socket, "close");
    return client.news.at(-1);
  }

  await expect(connect({})).rejects.toThrow("401");
  await expect(connect(bearer("wrong"))).rejects.toThrow("401");
  await expect(connect({ cookie: member.cookie, origin: "http://127.0.0.1:1" })).rejects.toThrow("403");
  await expect(connect({ ...bearer(member.token), host: "other.test" })).rejects.toThrow("403");
  const stranger = await connectShells(product.url, id);
  stranger.send({ type: "open", shell: "a" });
  await refusalOf(stranger);
  expect(stranger.news).toMatchObject([{ type: "refused", code: "not_found" }]);

  const own = { cookie: member.cookie, origin: product.url };
  const [garbled, huge, hasty] = [await connect(own), await connect(own), await connect(own)];
  garbled.socket.send('{"type":"resize","shell":"a","size":{"cols":9999,"rows":1}}');
  expect(await refusalOf(garbled)).toMatchObject({ code: "invalid_input", message: expect.stringContaining("cols") });
  const deep = await connect(own);
  deep.socket.send(`{"type":"open","shell":${"[".repeat(15_000)}${"]".repeat(15_000)}}`);
  expect(await refusalOf(deep)).toMatchObject({ code: "invalid_input", message: expect.stringContaining("shell") });
  huge.socket.send("x".repeat(40_000));
  expect((await once(huge.socket, "close"))[0]).toBe(1009);
  for (let count = 0; count <= 600; count++) hasty.watch("a");
  expect(await refusalOf(hasty)).toMatchObject({ code: "too_many" });

  const client = await connect(own);
  await client.open("a");
  expect((await product.call(`PATCH /members/${member.id}`, { trustLevel: "observer" })).httpStatus).toBe(200);
  expect(await refusalOf(client)).toMatchObject({ code: "forbidden" });
  const observer = await connect(own);
  await refusalOf(observer);
  expect(observer.news).toMatchObject([{ type: "refused", code: "forbidden" }]);
});

test("in a team a shell outlives the web server, Redis can't read it, and a stopping worker keeps its edit", async (context) => {
  const team = await testTeam(context);
  const { product, agents, redis } = team;
  const worker = await team.addWorker();
  const id = await product.start({ task: agents.cast({}).task });
  expect((await product.settled(id)).status).toBe("awaiting_approval");
  const listener = new Redis(redis.url);
  onTestFinished(() => listener.disconnect());
  const overheard = [];
  listener.on("pmessage", (_pattern, _channel, message) => overheard.push(message, Buffer.from(message, "base64")));
  await listener.psubscribe("*:shells:*", "*:viewer:*");

  const first = await connectShells(product.url, id);
  await first.open("a");
  first.type("a", "word=made-up-password; echo said-$word\r");
  await first.shows("a", "said-made-up-password");
  expect(overheard.length).toBeGreaterThan(0);
  expect(overheard.join()).not.toContain("made-up-password");

  await product.kill("SIGKILL");
  await product.revive();
  const second = await connectShells(product.url, id);
  await second.hears({ type: "shells", shells: [{ shell: "a", number: 1 }] });
  second.watch("a");
  await second.shows("a", "said-made-up-password");
  second.type("a", "echo $word > kept.txt; echo again-$word\r");
  await second.shows("a", "again-made-up-password");

  expect(await worker.kill("SIGTERM")).toBe(0);
  await second.hears({ type: "ended", reason: expect.stringContaining("worker") });
  second.send({ type: "open", shell: "b" });
  await team.addWorker();
  await second.open("b");
  second.type("b", "cat kept.txt\r");
  await second.shows("b", "made-up-password");
  expect(team.output()).not.toContain('"fault"');
});
