import { temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { expect, test } from "vitest";
import { calls, heardIn, submitWork, write } from "../support/agents.ts";
import { useStage } from "../support/stage.ts";
import { FIX, NEW_TEST, SUM, sumTest } from "../support/sum.ts";
import { audit, button, diff, expectText, region } from "./page.ts";
import { useBrowser } from "./visit.ts";

const stage = useStage();
const { visit } = useBrowser();

test("the card opens its evidence, finds the hunk that no test notices, and gets a test for it", async () => {
  const executor = [
    calls(FIX, NEW_TEST, write("limit.js", "module.exports = 20;\n")),
    submitWork(),
    calls(write("test/limit.test.js", sumTest("the limit is 20", 'equal(require("../limit.js"), 20)'))),
    submitWork(),
  ];
  const repo = temporaryRepository({ ...SUM, "limit.js": "module.exports = 10;\n" });
  const { id, requests } = await stage.play({ executor }, { repo, review: true, hunk_seconds: 120 });
  await stage.product.settled(id);
  const page = await visit(stage.product, `/tasks/${id}`);
  const [card, hunks] = [region(page, "Proof"), region(page, "Hunks")];
  const row = (name: RegExp) => card.getByRole("button", { name });

  await expectText(card, "Proofloop ran node --test on a fresh copy.");
  await expectText(hunks, /1 of 2 hunks defended\s+limit\.js:1\s+No test notices/);
  await audit(page, "evidence");
  await row(/Without the change to the code/).click();
  await expectText(region(page, "Failure of node --test"), "-1 == 5");
  await row(/Without the change to the code/).click();
  await row(/Tests changed/).click();
  await button(card, "test/add.test.js").click();
  await expectText(diff(page), "sum(2, 3)");
  await button(hunks, "limit.js:1").click();
  await expectText(diff(page), "= 20");
  await row(/claims/).click();
  await row(/It works/).click();
  await expectText(card, "Ran it.");
  await row(/hunks defended/).click();
  await button(hunks, "Defended").click();
  await expectText(region(page, "Output without sum.js:1"), "-1 == 5");
  await audit(page, "evidence-open");

  await button(hunks, "Ask for the missing tests").click();
  await expectText(hunks, "2 of 2 hunks defended");
  expect(heardIn(requests("executor").at(-1))).toContain("taken out:\n- limit.js:1\n");
});

test("an ended task's hunks are tried on request, and again after the budget has ended", async () => {
  const executor = [calls(FIX, NEW_TEST), submitWork()];
  const { id } = await stage.play({ executor }, { workflow: "quick" });
  expect((await stage.product.settled(id)).status).toBe("complete");
  const page = await visit(stage.product, `/tasks/${id}`);
  const hunks = region(page, "Hunks");
  await button(hunks, "Try each hunk").waitFor();
  await stage.product.call(`POST /agent/task/${id}/hunks`, { seconds: 1 });
  await expectText(hunks, "the budget of 1 s ended first");
  await button(hunks, "Try 1 more hunk").click();
  await expectText(hunks, "1 of 1 hunk defended");
  expect((await stage.product.task(id)).status).toBe("complete");
});
