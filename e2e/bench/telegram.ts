import { randomInt } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { BOT_TOKEN, startTelegram } from "@proofloop/engine/testing/telegram/index.ts";
import { calls, startAgents, submitWork, turnOf, write } from "../support/agents.ts";
import { startProduct } from "../support/product.ts";
import { pairPhone } from "../support/telegram.ts";
import { report } from "./report.ts";
import { percentile } from "./stopwatch.ts";

const [ACCOUNT, GROUP, EDITS, BURST, MOST_PAUSE_MS] = [1, -1, 100, 500, 800];

const [agents, telegram] = await Promise.all([startAgents(), startTelegram()]);
const product = await startProduct({ ...agents.variables, ...telegram.variables });
const { sent, known } = telegram.chats;

/** One message each to many chats, which no limit holds back. */
async function bareSends(): Promise<number[]> {
  const times = [];
  for (let chat_id = 100; chat_id < 120; chat_id++) {
    known.add(chat_id);
    const start = performance.now();
    await fetch(`${telegram.url}/bot${BOT_TOKEN}/sendMessage`, {
      method: "POST",
      body: JSON.stringify({ chat_id, text: "Hi" }),
    });
    times.push(performance.now() - start);
  }
  return times;
}

try {
  console.log(`\nTelegram: ${EDITS} edits at random moments, each told with its tool call`);
  const baseline = percentile(await bareSends(), 0.95);
  const phone = await pairPhone(product, telegram, ACCOUNT);
  await product.call("PATCH /telegram", { verbosity: "all" });
  for (const [place, chat] of Object.entries({ "a private chat": ACCOUNT, "a group": GROUP })) {
    phone.say("/here", { chat });
    await phone.read("come here", chat);
    const askedAt: number[] = [];
    const { task } = agents.cast({
      executor: [
        async (request) => {
          if (turnOf(request) === EDITS) return submitWork();
          await setTimeout(randomInt(MOST_PAUSE_MS));
          return calls(write(`${askedAt.push(Date.now())}.txt`, "text\n"));
        },
      ],
    });
    await product.settled(await product.start({ task, workflow: "quick" }));
    await phone.read("is complete", chat);
    const delays = askedAt.map(
      (time, edit) =>
        (sent.find((each) => each.chat === chat && each.text.includes(` ${edit + 1}.txt +1`))?.at ??
          Number.POSITIVE_INFINITY) - time,
    );
    report({
      name: `Edit to notice in ${place}, p95 (ms)`,
      figure: percentile(delays, 0.95),
      baseline: ["a bare sendMessage", baseline],
      goal: 5000,
    });
  }

  const before = sent.length;
  const burst = Array.from({ length: BURST }, (_, edit) => write(`${edit % 50}.txt`, `${edit}\n`));
  await product.settled(
    await product.start({ task: agents.cast({ executor: [calls(...burst), submitWork()] }).task, workflow: "quick" }),
  );
  await phone.read("is complete", GROUP);
  report({
    name: `Rejections, with a burst of ${BURST} edits in a group`,
    figure: telegram.rejections.length,
    baseline: ["messages", sent.length - before],
    goal: 0,
  });
} finally {
  await product.stop();
  await Promise.all([agents.close(), telegram.close()]);
}
