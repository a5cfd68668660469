import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder, writeFiles } from "@proofloop/engine/testing/folders.ts";
import { expect, test } from "vitest";
import { findLoopFolder } from "./folder.ts";
import { parseSaved, savedText } from "./saved.ts";
import { openStateFile } from "./state-file.ts";
import { chooseTeam, newLoop } from "./wishes.ts";

const team = { name: "pair", agents: [{ name: "a", subscribesTo: [], tools: [], closes: true }] };
const blank = newLoop({ team, teamFingerprint: "f" }, { goal: "Add up, café", settings: {} });
const saved = { ...blank, task: { ...blank.task, id: "one" } };
const text = savedText(saved);
const parse = (content) => parseSaved(Buffer.from(content), "state.json");

test.each([
  ["a BOM and CRLF", `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  ["its keys in another order", JSON.stringify(Object.fromEntries(Object.entries(JSON.parse(text)).reverse()))],
])("a state file with %s is the same", (_, content) => {
  expect(parse(content)).toEqual(saved);
});

test.each([
  ["empty", "", "state.json: It is not JSON"],
  ["short of a comma", text.replace('"version": 1,', '"version": 1'), "state.json:4: It is not JSON"],
  ["UTF-16", Buffer.from(text, "utf16le"), "It is not UTF-8"],
  ["another kind of file", "[]", "It is not a loop's state"],
  ["of the wrong shape", text.replace('"handOffs": 0', '"handOffs": "none"'), "handOffs: "],
  ["nested without end", "[".repeat(100_000), "state.json is nested over 100 deep"],
  ["newer", '{"version": 2}', "A newer Proofloop wrote it"],
  ["edited", text.replace("Add up", "Subtract"), 'remove its "checksum" line'],
])("a state file that is %s is refused with its cause", (_, content, cause) => {
  expect(() => parse(content)).toThrow(cause);
});

test("without its checksum, an edited file counts for more than its task", () => {
  const edited = text.replace("Add up", "Subtract").replace(/.*"checksum".*\n/, "");
  expect(parse(edited)).toMatchObject({ goal: "Subtract, café", task: { id: "" }, formerTasks: ["one"] });
});

test("an edit made while the loop runs is kept, and so are the lines of the person's .gitignore", async () => {
  const folder = await findLoopFolder(temporaryFolder());
  writeFiles(folder.pathOf(""), { ".gitignore": "notes.txt\r\n/state.json\r\n" });
  const notes = [];
  const file = await openStateFile(folder, (note) => notes.push(note));
  await file.write(saved);
  await file.write(saved);
  writeFileSync(folder.pathOf("state.json"), "mine");
  await file.write(saved);
  const [aside] = readdirSync(folder.pathOf("earlier"));
  const read = (path) => readFileSync(folder.pathOf(path), "utf8");
  expect([read(`earlier/${aside}`), read("state.json")]).toEqual(["mine", text]);
  expect(notes).toEqual([expect.stringContaining(aside)]);
  expect(read(".gitignore").split(/\r?\n/)).toEqual(["notes.txt", "/state.json", "/*.tmp", "/earlier/", ""]);
});

test("a loop keeps its team where the team file is gone, and takes no prompt from outside the repository", async () => {
  const [folder, outside] = [await findLoopFolder(temporaryFolder()), temporaryFolder()];
  expect(await chooseTeam(folder, { settings: {} }, saved)).toEqual({ team, teamFingerprint: "f" });
  writeFiles(outside, { "private.md": "Not for a model." });
  mkdirSync(folder.pathOf(""));
  symlinkSync(join(outside, "private.md"), folder.pathOf("a.md"));
  writeFileSync(folder.pathOf("configuration.json"), '{pair: {a: {closes: true, prompt: "a.md"}}}');
  await expect(chooseTeam(folder, { settings: {} }, saved)).rejects.toThrow("a link out of the repository");
});
