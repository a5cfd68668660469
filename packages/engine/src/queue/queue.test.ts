import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { createKeyring } from "../keys/keyring.ts";
import { needs } from "../testing/needs.ts";
import { hasTeamParts, startRedis, TEAM_PARTS } from "../testing/services.ts";
import { inProcessQueue } from "./in-process.ts";
import { openRedisQueue } from "./redis.ts";

async function redisQueues(...prefixes) {
  const redis = await startRedis();
  const outages = [];
  const onOutage = ({ message }) => outages.push(message);
  const queues = await Promise.all(prefixes.map((prefix) => openRedisQueue(redis.url, { prefix, onOutage })));
  onTestFinished(() => Promise.all(queues.map((queue) => queue.close())).then(redis.stop));
  return { redis, outages, queues };
}

/** The queue as two processes see it. */
const MODES = {
  embedded: async () => Array(2).fill(inProcessQueue()),
  redis: async () => (await redisQueues("test", "test")).queues,
};

async function listen(queue, topic) {
  const heard = [];
  const stop = queue.subscribe(topic, (message) => heard.push(message));
  await expect.poll(() => heard).toContain(null);
  return { stop, heard, messages: () => heard.filter((message) => message !== null) };
}

function countWakes(queue) {
  const worker = { wakes: 0 };
  const taking = queue.onWake(() => worker.wakes++);
  onTestFinished(taking.stop);
  return Object.assign(worker, taking);
}

describe.each(Object.keys(MODES))("%s", (mode) => {
  beforeEach((context) => needs(context, TEAM_PARTS, mode === "embedded" || hasTeamParts));

  test("a listener hears its topic in order, until it stops", async () => {
    const [sender, receiver] = await MODES[mode]();
    const [first, second] = [await listen(receiver, "a"), await listen(receiver, "a")];
    expect([await sender.publish("a", "1"), await sender.publish("b", "other")]).toEqual([1, 0]);
    await expect.poll(first.messages).toEqual(["1"]);
    first.stop();
    await sender.publish("a", "2");
    await expect.poll(second.messages).toEqual(["1", "2"]);
    expect(first.messages()).toEqual(["1"]);
  });

  test("the same run can be woken again and again, also after a worker has been full", async () => {
    const [sender, receiver] = await MODES[mode]();
    const worker = countWakes(receiver);
    for (const wakes of [1, 2, 3]) {
      sender.wake("run");
      await expect.poll(() => worker.wakes).toBeGreaterThanOrEqual(wakes);
      worker.accept(false);
      worker.accept(true);
    }
  });

  test("a key that no process holds is known to be lost", async () => {
    const [queue] = await MODES[mode]();
    expect(await createKeyring(queue, "secret").find("unknown")).toBeNull();
  });
});

test("one user's many keys push out only their own, and a repeated key is held once", () => {
  const keyring = createKeyring(inProcessQueue(), "secret");
  const hold = (owner, key) => keyring.hold({ owner, provider: "anthropic", key });
  const [quiet, repeat, first] = [hold("quiet", "a"), hold("quiet", "a"), hold("busy", "a")];
  for (let number = 0; number < 1000; number++) hold("busy", `${number}`);
  expect([repeat, keyring.peek(quiet)?.key, keyring.peek(first), keyring.all().length]).toEqual([
    quiet,
    "a",
    undefined,
    1001,
  ]);
});

describe("redis alone", () => {
  beforeEach((context) => needs(context, TEAM_PARTS, hasTeamParts));

  test("after a restart, listeners are told that they may have missed something, and all works again", async () => {
    const { redis, outages, queues } = await redisQueues("test");
    const [queue] = queues;
    const keyring = createKeyring(queue, "secret");
    const [worker, { heard }] = [countWakes(queue), await listen(queue, "a")];
    await redis.kill();
    await expect(queue.publish("a", "lost")).rejects.toMatchObject({ code: "unavailable" });
    heard.length = 0;
    await redis.revive();

    await expect.poll(() => heard).toEqual([null]);
    await expect.poll(() => queue.publish("a", "1")).toBe(1);
    await expect(keyring.find("with a holder that is not back yet")).rejects.toMatchObject({ code: "unavailable" });
    queue.wake("run");
    await expect.poll(() => worker.wakes).toBe(1);
    expect(outages).toEqual([expect.stringContaining("Redis can't be reached")]);
  });

  test("a key goes only to a process of the same installation that knows the secret", async () => {
    const { queues } = await redisQueues("ours", "ours", "ours", "theirs");
    const [holder, worker, stranger, neighbour] = queues.map((queue, place) =>
      createKeyring(queue, place === 2 ? "guess" : "secret"),
    );
    for (const queue of queues) await listen(queue, "ready");
    const key = { owner: "owner", provider: "anthropic", key: "made-up" };
    const keyId = holder.hold(key);
    expect([await stranger.find(keyId), await neighbour.find(keyId), await worker.find(keyId)]).toEqual([
      null,
      null,
      key,
    ]);
  });
});
