import { git, temporaryRepository } from "@proofloop/engine/testing/folders.ts";
import { expect, test } from "vitest";
import { bash, call, calls, edit, heardIn, submitWork, write } from "../support/agents.ts";
import { gate, useStage } from "../support/stage.ts";
import { FIX, NEW_TEST, SUM } from "../support/sum.ts";
import { NARROW, WAIT_MS } from "./chromium.ts";
import { audit, button, diff, expectText, field, region } from "./page.ts";
import { useBrowser } from "./visit.ts";

const stage = useStage();
const { visit, tolerate } = useBrowser();

const eventually = (read) => expect.poll(read, { timeout: WAIT_MS });
const files = (page) => region(page, "Changed files");
const fileRow = (page, name) => files(page).getByRole("button", { name: new RegExp(`^\\w+ ${name}`) });
const bar = (page, name) => page.getByRole("group", { name: `Hunk ${name}` });
const card = (page, place) => page.getByRole("article", { name: `Your comment on ${place}`, exact: true });
const numbered = (length, name) => Array.from({ length }, (_, n) => `exports.${name}${n + 1} = ${n + 1};\n`).join("");
const currentHunk = (page, name) => bar(page, name).and(page.locator("[aria-current=true]")).waitFor();
const topOf = async (locator) => Math.round((await locator.boundingBox()).y);

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

test("a whole review from the keyboard: keep, drop, undo, comment, request changes, and see what is new", async () => {
  const path = "lib/limits.js";
  const repo = temporaryRepository({ ...SUM, [path]: numbered(90, "limit") });
  const finding = { path, line: 25, severity: "minor", message: "Nothing reads `limit25`." };
  const { id, requests } = await stage.play(
    {
      executor: [
        calls(
          edit(path, "limit10 = 10;", "limit10 = 1000;"),
          edit(path, "limit40 = 40;\n", "limit40 = 40;\nconsole.log('debug');\n"),
          edit(path, "limit70 = 70;", "limit70 = 7000;"),
          write("notes.txt", "scratch\n"),
          FIX,
        ),
        submitWork(),
        calls(edit(path, "limit70 = 7000;", "limit70 = 700;")),
        submitWork(),
      ],
      reviewer: [calls(call("submit_review", { approved: true, issues: [finding], suggestions: [] }))],
    },
    { repo, review: true, hunk_seconds: 0 },
  );
  const page = await visit(stage.product, `/tasks/${id}?file=${path}`);
  await button(page, "Approve and deliver").waitFor();
  await currentHunk(page, "1 of 3");
  // The finding is on a line that the diff would have folded away.
  await expectText(page.getByRole("article", { name: "The reviewer's finding" }), "Nothing reads limit25");
  await expectText(diff(page), "limit25 = 25");

  await press(page, "s");
  await currentHunk(page, "2 of 3");
  await press(page, "[");
  await button(bar(page, "1 of 3"), "Kept").waitFor();
  await press(page, "]", "]", "Shift+ArrowDown", "Shift+End", "r");
  const box = field(page, "Comment on lines 71-72");
  await page.keyboard.type("Too high, ");
  await page.reload();
  await eventually(() => box.inputValue()).toBe("Too high, ");
  await box.press("End");
  await page.keyboard.insertText("七百");
  await box.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await box.dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
  expect(await box.inputValue()).toBe("Too high, 七百");
  await audit(page, "review-comment");
  await box.press("Enter");
  await expectText(card(page, "lines 71-72"), "Not sent yet");

  await press(page, "[");
  await currentHunk(page, "2 of 3");
  await press(page, "x");
  await card(page, "lines 70-71").waitFor();
  await expectText(files(page), "Dropped limits.js:41");
  await press(page, "u");
  await card(page, "lines 71-72").waitFor();
  await bar(page, "2 of 3").getByRole("button", { name: "Drop" }).press("Enter");
  await card(page, "lines 70-71").waitFor();
  await currentHunk(page, "2 of 2");
  await press(page, "s");
  await expectText(files(page), "1 of 3 viewed");

  await expectText(diff(page), "scratch");
  await press(page, "d");
  await expectText(files(page), /1 of 2 viewed[\s\S]*Dropped notes.txt/);
  await press(page, "u");
  await expectText(diff(page), "scratch");
  await press(page, "d");
  await expectText(diff(page), "a + b");
  await press(page, "v", "i");
  await expectText(files(page), "2 of 2 viewed");
  await button(page, "Show the diff inline").waitFor();

  await button(page, "Request changes, 1 comment").waitFor();
  await press(page, "g");
  await field(page, "Overall note").pressSequentially("Nearly there.");
  await audit(page, "review-request");
  await press(page, "Escape", "g");
  await eventually(() => field(page, "Overall note").inputValue()).toBe("Nearly there.");
  await press(page, "Enter");
  await expectText(files(page), "1 of 2 viewed");
  expect(heardIn(requests("executor").at(-1))).toContain(
    `Nearly there.\n\n${path}, lines 70-71:\n> exports.limit70 = 7000;\n> exports.limit71 = 71;\n\nToo high, 七百`,
  );
  await button(page, "Request changes").waitFor();

  await press(page, "l");
  await fileRow(page, "sum.js").waitFor({ state: "detached" });
  await press(page, "j");
  await currentHunk(page, "1 of 1");
  await expectText(page.locator(".original-in-monaco-diff-editor .view-lines"), "limit70 = 7000;");
  await audit(page, "review-since");
  await eventually(() => page.evaluate("monaco.editor.getModels().length")).toBe(2);

  await button(page, "Approve and deliver").press("Enter");
  await region(page, "Delivered").waitFor();
  const branch = git(repo, "branch", "--list", "--format=%(refname:short)", "proofloop/*");
  expect(git(repo, "diff", "--numstat", "HEAD", branch)).toBe(`2\t2\t${path}\n1\t1\tsum.js`);

  await press(page, "r");
  await field(page, "Comment on line 70").fill("One more thing.");
  await press(page, "Enter", "g");
  await expectText(page.getByRole("dialog"), "This reopens the task.");
  await press(page, "Enter");
  await eventually(() => heardIn(requests("executor").at(-1))).toContain("limit70 = 700;\n\nOne more thing.");
});

test("the view and its comments hold while the agent changes the file, and a failed request loses nothing", async () => {
  const [again, done] = [gate(), gate()];
  const rewritten = numbered(200, "size").replace(/= (\d*[05]);/g, "= -$1;");
  const { id, requests } = await stage.play(
    {
      executor: [
        calls(write("sizes.js", rewritten)),
        { ...calls(write("sizes.js", numbered(7, "extra") + rewritten.replace("= 102;", "= 0;"))), hold: again.opened },
        { ...submitWork(), hold: done.opened },
        submitWork(),
      ],
    },
    { repo: temporaryRepository({ ...SUM, "sizes.js": numbered(200, "size") }), hunk_seconds: 0 },
  );
  const page = await visit(stage.product, `/tasks/${id}?file=sizes.js`);
  await currentHunk(page, "1 of 40");
  await press(page, ...Array(19).fill("]"));
  await currentHunk(page, "20 of 40");
  await press(page, "]", "]", "[", "[");
  const lineNumber = (line) => page.locator(".modified .line-numbers").getByText(String(line), { exact: true });
  for (const line of [101, 102]) {
    await lineNumber(line).click();
    await field(page, `Comment on line ${line}`).fill(`About ${line}.`);
    await press(page, "Enter");
  }
  const other = await page.context().newPage();
  await other.goto(page.url());
  await button(other, "Send 2 comments…").waitFor();
  await field(other, "Viewed").check();
  await other.close();
  await expectText(files(page), "1 of 1 viewed");

  const code = diff(page).getByText("size101");
  const top = await topOf(code);
  again.open();
  await expectText(card(page, "line 108"), "About 101.");
  await expectText(card(page, "line 102"), /Outdated[\s\S]*size102 = 102;/);
  await expectText(files(page), "0 of 1 viewed");
  await eventually(() => topOf(code)).toBe(top);
  await audit(page, "review-outdated");

  tolerate(/ERR_FAILED/);
  await page.route("**/api/trpc/message*", (route) => route.abort(), { times: 1 });
  await button(page, "Send 2 comments…").click();
  await button(page, "Send 2 comments").click();
  await expectText(page.getByRole("dialog").getByRole("alert"), "can't be reached");
  await button(page, "Send 2 comments").click();
  await card(page, "line 108").waitFor({ state: "detached" });
  done.open();
  await eventually(() => heardIn(requests("executor").at(-1))).toMatch(
    /sizes.js, line 102 of an earlier version:\n> exports.size102 = 102;[\s\S]*sizes.js, line 108:\n> exports.size101/,
  );
});

test("each kind of file is shown in its own way, among hundreds", async () => {
  const pixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
  const script = [
    "mkdir -p src/core/math wide && mv moved.js alike.js src/core/math && sed -i s/3\\;/33\\;/ src/core/math/alike.js",
    `chmod +x run.sh && ln -s sum.js link.js && echo ${pixel} | base64 -d > dot.png && printf 'a\\0b' > data.bin`,
    "echo '{ \"lockfileVersion\": 3 }' > package-lock.json && seq 400000 > huge.txt",
    "for n in $(seq 100 599); do echo $n > wide/$n.txt; done",
  ];
  const base = { "moved.js": numbered(9, "moved"), "alike.js": numbered(20, "alike"), "run.sh": "true\n" };
  const { id } = await stage.play(
    { executor: [calls(bash(script.join(" && "))), submitWork()] },
    { repo: temporaryRepository({ ...SUM, ...base }), review: true, hunk_seconds: 0 },
  );
  const page = await visit(stage.product, `/tasks/${id}?file=dot.png`);
  const view = region(page, "Editor");
  await button(page, "Approve and deliver").waitFor();
  await expectText(files(page), "0 of 508 viewed");
  await expectText(region(page, "Images"), "After · 1 × 1");
  expect(await page.evaluate("typeof monaco")).toBe("undefined");
  expect(await files(page).getByRole("listitem").count()).toBeLessThan(80);

  await fileRow(page, "dot.png").focus();
  await press(page, "ArrowUp", "Enter");
  await expectText(view, /Binary file[\s\S]*3 bytes, added/);
  await press(page, "ArrowUp", "ArrowLeft", "Space", "ArrowLeft");
  await expectText(files(page), "500 of 508 viewed");
  await fileRow(page, "599.txt").waitFor({ state: "detached" });
  for (const [name, shown] of [
    ["huge.txt", "Too large to show"],
    ["run.sh", "Was a plain file, is now an executable file"],
    ["link.js", "A symbolic link"],
    ["moved.js", "moved.js → src/core/math/moved.js"],
    ["package-lock.json", "Lock file"],
  ]) {
    await fileRow(page, name).click();
    await expectText(view, shown);
  }
  await audit(page, "review-kinds");
  await button(page, "Show anyway").click();
  await expectText(diff(page), "lockfileVersion");

  await page.setViewportSize(NARROW);
  await page.goto(new URL("?file=alike.js", page.url()).href);
  await expectText(view, "alike.js → src/core/math/alike.js");
  await button(bar(page, "1 of 2"), "Drop").click();
  await bar(page, "1 of 1").waitFor();
  await button(page, "Drop the file").click();
  await expectText(files(page), "of 507 viewed");
  await button(page, "Undo the drop of src/core/math/alike.js").click();
  await expectText(view, "alike.js → src/core/math/alike.js");
  await expectText(diff(page), "alike13 = 133;");
});

test("the gutter tells a hunk that a test defends from one that none notices", async () => {
  const spare = numbered(6, "spare");
  const { id } = await stage.play(
    { executor: [calls(FIX, edit("sum.js", "= 6;", "= 60;"), NEW_TEST), submitWork()] },
    { repo: temporaryRepository({ ...SUM, "sum.js": SUM["sum.js"] + spare }), review: true, hunk_seconds: 60 },
  );
  const page = await visit(stage.product, `/tasks/${id}?file=sum.js`);
  await expectText(bar(page, "1 of 2"), /Defended by .*adds/);
  await expectText(bar(page, "2 of 2"), "No test notices");
  await files(page).getByRole("img", { name: "1 undefended hunk" }).waitFor();
  const lineStyle = (outcome) =>
    page.locator(`.review-trial-${outcome}`).evaluate((mark) => getComputedStyle(mark).borderLeftStyle);
  expect([await lineStyle("defended"), await lineStyle("unnoticed")]).toEqual(["solid", "dashed"]);
  await press(page, "w");
  await expectText(page.getByRole("list", { name: "Tests that failed without it" }), "adds");
  await audit(page, "review-trials");
});
