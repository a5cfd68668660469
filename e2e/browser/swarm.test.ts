import { readFileSync } from "node:fs";
import { git, temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { expect, test } from "vitest";
import { call, calls } from "../support/agents.ts";
import { gate, useStage } from "../support/stage.ts";
import { CHECKS, SUM } from "../support/sum.ts";
import { RECEIPTS, swarmCast } from "../support/swarm.ts";
import { audit, button, diff, expectText, field, region, submitTask, transcript } from "./page.ts";
import { useBrowser } from "./visit.ts";

const stage = useStage();
const { visit } = useBrowser();

test("a swarm goes from the start page, through its plan and its graph, to one proven branch", async () => {
  const [held, asked] = [gate(), gate()];
  const answer = calls(call("message", { to: "person", type: "response", text: "A fifth, <b>rounded</b>." }));
  // This unit stops with its code written. A question reaches its agent with the turn after that.
  const units = RECEIPTS.map((unit) => {
    if (unit.id !== "tax") return unit;
    const [code, tests, finish] = unit.turns;
    const wait = () => {
      held.open();
      return asked.opened.then(() => tests);
    };
    return { ...unit, turns: [code, wait, answer, finish] };
  });
  const { task } = stage.agents.cast(swarmCast(units), "Print a receipt for a cart");
  const repo = temporaryRepository(SUM);
  const page = await visit(stage.product);
  const radio = (name: string) => page.getByRole("radio", { name, exact: true });
  const tab = (name: string) => page.getByRole("tab", { name });
  const [strip, swarm] = [region(page, "Swarm status"), region(page, "Swarm")];
  const node = (id: string) => swarm.getByRole("list").getByRole("button", { name: new RegExp(`^${id} `) });

  await radio("Swarm").check();
  await radio("Ask").focus();
  for (const next of ["Auto", "Manual", "Ask"]) {
    await page.keyboard.press("Tab");
    expect(await radio(next).isChecked()).toBe(true);
  }
  for (const wayOut of ["Enter", "Escape", "Shift+Tab"]) {
    await radio("Ask").press(wayOut);
    expect(await page.locator(":focus").innerText()).toBe("Start task");
  }
  await button(page, "Options").click();
  await field(page, "Agents at once").selectOption("4");
  await audit(page, "swarm-start");
  await submitTask(page, { task, repo }, { "Checks, one to a line": CHECKS.join("\n") });

  await expectText(page.getByRole("list", { name: "Team" }), /backend[\s\S]*Takes tax/);
  await expectText(region(page, "Editor"), "Up to 4 agents at once");
  await audit(page, "swarm-plan");
  const saving = page.waitForEvent("download");
  await page.getByRole("link", { name: "Save the plan as YAML" }).click();
  expect(readFileSync(await (await saving).path(), "utf8")).toContain("id: subtotal");
  await button(page, "Approve plan").click();

  await held.opened;
  await expectText(strip, /2\s+queued\s+1\s+running\s+3\s+done/);
  await node("tax").click();
  const talk = page.getByRole("log", { name: "Transcript of tax" });
  await expectText(talk, "Writing src/tax.js.");
  await field(page, "Ask tax a question").fill("What is the rate?");
  await page.keyboard.press("Enter");
  await expectText(talk, "What is the rate?");
  await audit(page, "swarm-agent");
  await talk.getByRole("button", { name: /^Write src\/tax\.js/ }).click();
  await expectText(diff(page), "* 0.2");
  expect(new URL(page.url()).search).toBe("?view=swarm&unit=tax&tab=diff&file=src%2Ftax.js");
  asked.open();

  await button(page, "Back to the message log").click();
  await expectText(page.getByRole("log", { name: "Message log" }), "A fifth, <b>rounded</b>.");
  await expectText(region(page, "Ready for your review"), "Proven");
  await expectText(strip, /6\s+done[\s\S]*100%/);
  await expectText(transcript(page), "receipt was merged.");
  expect(await transcript(page).innerText()).not.toContain("Writing src/");
  await audit(page, "swarm-review");
  await node("total").click();
  await tab("Checks").click();
  await expectText(swarm, /It goes to generalist\.[\s\S]*With the merged units/);

  await region(page, "Ready for your review")
    .getByRole("button", { name: /^Approve/ })
    .click();
  const id = new URL(page.url()).pathname.split("/").at(-1);
  await expectText(region(page, "Agent"), "Complete");
  await button(page, "Task").click();
  await expectText(region(page, "Command output"), /Proof B.*the run was not repeated/s);
  const { result, proof } = await stage.product.task(id);
  expect(proof.verdict).toBe("proven");
  expect(git(repo, "rev-list", "--count", `HEAD..${result.branch}`)).toBe("1");
});
