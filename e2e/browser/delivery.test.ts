import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { commitFiles, git, temporaryFolder, temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { expect, test } from "vitest";
import { blobId } from "../../packages/engine/src/support/blob-id.ts";
import { bash, calls, heardIn, submitWork, write } from "../support/agents.ts";
import { useStage } from "../support/stage.ts";
import { FIX, FIX_WITH_TEST, FIXED_SUM, SUM } from "../support/sum.ts";
import { NARROW } from "./chromium.ts";
import { alert, audit, button, expectText, field, region } from "./page.ts";
import { useBrowser } from "./visit.ts";

const stage = useStage();
const { visit } = useBrowser();

const QUICK = { workflow: "quick", review: true };
const messageRow = (page) => page.getByRole("button", { name: /^Commit message/ });
const message = (page) => page.getByRole("textbox", { name: "Commit message" });

/** Runs the command that a card shows, as a person would in their checkout. */
async function runShown(card, cwd, HOME = temporaryFolder()) {
  const line = await card.locator("code").innerText();
  execFileSync("sh", ["-c", line], { cwd, env: { PATH: process.env.PATH, HOME }, stdio: "pipe" });
}

async function save(id, path, was, text) {
  const edit = { path, expected: was === null ? null : blobId(Buffer.from(was)), to: { text } };
  expect(await stage.product.call(`POST /agent/task/${id}/edit`, edit)).toMatchObject({ httpStatus: 200 });
}

test("on a phone, a change is updated onto its moved base and delivered under the person's own message", async () => {
  const { id, repo } = await stage.play({ executor: [FIX_WITH_TEST, submitWork()] }, QUICK);
  await stage.product.settled(id);
  const base = commitFiles(repo, { "README.md": "Sums.\n" });
  const page = await visit(stage.product, `/tasks/${id}`, { viewport: NARROW });
  await expectText(region(page, "Ready for your review"), "main has 1 new commit, in other files.");
  await audit(page, "delivery-moved");

  await messageRow(page).click();
  expect(await message(page).inputValue()).toBe("Make sum add\n\nFixed it.");
  await message(page).fill("Add, at last\n\nProof: proven");
  await expectText(alert(page), "Proofloop adds the proof's verdict");
  expect(await button(page, "Approve and deliver").isDisabled()).toBe(true);
  await message(page).fill("Add, at last\n\nIt's $(not) a `command`.");
  await audit(page, "delivery-message");
  await page.reload();
  await expectText(messageRow(page), /Add, at last\s+edited/);

  await button(page, "Update and prove again").click();
  await expectText(region(page, "Proving again on the new base"), "You can approve now.");
  await button(page, "Approve and deliver").click();
  const delivered = region(page, "Delivered");
  await runShown(delivered, repo);
  expect(git(repo, "log", "-1", "--format=%P%n%B")).toBe(
    `${base}\nAdd, at last\n\nIt's $(not) a \`command\`.\n\nProof: proven\n- node --test: passed\n\nProofloop-Task: ${id}`,
  );
  expect(readFileSync(join(repo, "sum.js"), "utf8")).toBe(FIXED_SUM);
  await audit(page, "delivery-branch");
});

test("an edit after the delivery is proved before it follows, and one command fetches each delivery", async () => {
  const remote = temporaryRepository(SUM);
  const clone = temporaryFolder();
  git(clone, "clone", "--quiet", remote, ".");
  const { id } = await stage.play({ executor: [calls(FIX), submitWork()] }, { ...QUICK, repo: `file://${remote}` });
  const page = await visit(stage.product, `/tasks/${id}`);
  await field(page, "Pull request").check();
  await expectText(alert(page), "The repository is not on GitHub.");
  await field(page, "Branch").check();
  await messageRow(page).click();
  const shown = await message(page).inputValue();
  await page.keyboard.press("Escape");
  await page.keyboard.press("Shift+A");
  expect(await stage.product.task(id)).toMatchObject({ status: "awaiting_review" });
  await page.keyboard.press("Enter");
  const delivered = region(page, "Delivered");
  await runShown(delivered, clone);
  expect(git(clone, "log", "-1", "--format=%B").split("\n\nProof: passing")[0]).toBe(shown);

  const [broken, mended] = ["module.exports = () => 1;\n", "module.exports = (a, b) => b + a;\n"];
  await save(id, "sum.js", FIXED_SUM, broken);
  await expectText(delivered, "You have edited since.");
  await audit(page, "delivery-edited");
  await button(page, "Review and deliver again").click();
  await expectText(region(page, "The checks fail with your edit"), "A failing change is never delivered.");
  await audit(page, "delivery-failing");
  await save(id, "sum.js", broken, mended);
  await expectText(region(page, "Proving again after your edit"), "You can approve now.");
  await button(page, "Approve and deliver").click();
  await runShown(delivered, clone);
  expect(readFileSync(join(clone, "sum.js"), "utf8")).toBe(mended);
});

test("a conflict changes nothing until the agent is asked, its markers bar the delivery, and a patch writes nothing", async () => {
  const repo = temporaryRepository(SUM);
  const script = [calls(FIX, write("GUIDE.md", "Adds.\n")), submitWork()];
  const { id, requests } = await stage.play({ executor: [() => script.shift() ?? submitWork()] }, { ...QUICK, repo });
  const { product } = stage;
  const before = await product.settled(id);
  commitFiles(repo, { "GUIDE.md": "Sums.\n" });
  const page = await visit(product, `/tasks/${id}`);
  await button(page, "Update and prove again").click();
  await expectText(alert(page), /conflicts in 1 file[\s\S]*GUIDE.md\s*: both changed the same lines/);
  expect(await product.task(id)).toEqual(before);
  await audit(page, "delivery-conflict");

  await button(page, "Update and have the agent resolve").click();
  const marked = region(page, "Conflict markers remain in 1 file");
  expect(await button(marked, "Approve and deliver").isDisabled()).toBe(true);
  expect(heardIn(requests("executor").at(-1))).toContain("- GUIDE.md: both sides changed the same lines");
  await audit(page, "delivery-markers");
  await product.answer(id, "approve");
  expect((await product.settled(id)).error.message).toContain("Conflict markers remain in GUIDE.md.");

  script.push(calls(write("DONE.md", "")), calls(bash("echo Sums add. > GUIDE.md")));
  await product.answer(id, "message", { text: "Resolve it." });
  await field(region(page, "Ready for your review"), "Patch").check();
  await button(page, "Approve as a patch").click();
  const delivered = region(page, "Delivered as a patch");
  const [home, saving] = [temporaryFolder(), page.waitForEvent("download")];
  await delivered.getByRole("link", { name: "Download the patch" }).click();
  const download = await saving;
  await download.saveAs(join(home, "Downloads", download.suggestedFilename()));
  expect(git(repo, "for-each-ref", "--format=%(refname)")).toBe("refs/heads/main");
  await runShown(delivered, repo, home);
  expect(git(repo, "status", "--short")).toBe("A  DONE.md\nM  GUIDE.md\nM  sum.js");
  expect(readFileSync(join(repo, "GUIDE.md"), "utf8")).toBe("Sums add.\n");
  await audit(page, "delivery-patch");
});
