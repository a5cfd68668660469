import { describe, expect, test } from "vitest";
import { readLoopTeam, teamFaults } from "./team-file.ts";

const CLEAN = `{
  "default-workflow": {
    "writer": {
      "model": "anthropic/claude-x",
      "subscribesTo": ["editor.acceptOrReject"],
      "tools": [{ "draft": { "params": [{ "name": "text", "type": "string" }] } }],
      "prompt": "prompts/writer.md"
    },
    "editor": {
      "subscribesTo": ["writer"],
      "tools": [{ "acceptOrReject": { "params": [{ "name": "goal", "type": "string" }] } }]
    }
  },
  "solo": { "one": { "tools": ["sign_off"] } }
}
`;

const TEAM = {
  name: "default-workflow",
  agents: [
    {
      name: "writer",
      model: "anthropic/claude-x",
      subscribesTo: ["editor.acceptOrReject"],
      tools: [{ name: "draft", params: [{ name: "text", type: "string" }] }],
      prompt: "Write for {{ task }}.\n",
    },
    {
      name: "editor",
      subscribesTo: ["writer"],
      tools: [{ name: "acceptOrReject", params: [{ name: "goal", type: "string" }] }],
    },
  ],
};

function read(text, { workflow = "default-workflow", prompt = "Write for {{ task }}.\r\n" } = {}) {
  const files = new Map([
    ["configuration.json", text],
    ["prompts/writer.md", prompt],
  ]);
  return readLoopTeam({
    read: async (path) => (files.get(path) === undefined ? null : Buffer.from(files.get(path))),
    workflow,
    closer: "editor",
  });
}

function edited(from, to) {
  const text = CLEAN.replace(from, to);
  expect(text).not.toBe(CLEAN);
  return text;
}

async function faultOf(...given) {
  const error = await read(...given).catch((thrown) => thrown);
  expect(error).toMatchObject({ name: "Problem", code: "invalid_input" });
  return error.message.replaceAll(".claude-looper/configuration.json", "");
}

describe("a team file", () => {
  test("gives the named team, and null when there is no file", async () => {
    expect(await read(CLEAN)).toEqual(TEAM);
    expect(await read(CLEAN, { workflow: "solo" })).toEqual({
      name: "solo",
      agents: [{ name: "one", subscribesTo: [], tools: [], closes: true }],
    });
    expect(await read(undefined)).toBeNull();
  });

  test.each([
    ["unquoted keys, also with a hyphen", /"([\w-]+)":/g, "$1:"],
    ["single quotes", /"/g, "'"],
    ["trailing commas", /(["\]}])(\s*[\]}])/g, "$1,$2"],
    ["comments", /,\n/g, ", // it's a: \"note\n /* a\n b: */ # c\n"],
    ["CRLF", /\n/g, "\r\n"],
    ["a BOM", /^/, "\uFEFF"],
    ["other letter case", /subscribesTo|string|default-workflow|editor\./g, (word) => word.toUpperCase()],
    ["snake case", /subscribesTo/g, "subscribes_to"],
    ["lists of one without brackets", /\[(\{ "draft".*\}|"writer")\]/g, "$1"],
    ["the tools that every agent has", /"tools": \[\{/g, '"tools": ["read", "Bash", {'],
    ["a tool with its name inside", /"draft": \{ (.*\]) \} \}/, '"name": "draft", $1 }'],
    ["a prompt's path from the repository", "prompts/", "./.claude-looper/prompts/"],
    ["a prompt's path from Windows", "prompts/", "prompts\\\\"],
    ["a fault in another workflow", '"tools": ["sign_off"]', '"tols": 1'],
  ])("reads the same with %s", async (_, from, to) => {
    expect(await read(edited(from, to))).toEqual(TEAM);
  });

  test.each([
    ['"model"', "modle", ':4: writer.modle: There is no key "modle". Did you mean "model"?'],
    ['"subscribesTo": ["w', 'subsribesTo: ["w', /^:10: .*Did you mean "subscribesTo"\?$/],
    ['claude-x",', 'claude-x"', /^:4: A comma is missing before line 5. Did you mean to put one after "anthropic/],
    ['"text",', '"text"', /^:6: A comma is missing. Did you mean/],
    ['},\n    "editor', '}\n    "editor', /^:8: A comma is missing before line 9/],
    ['"model":', '"model"', /^:4: A colon is missing/],
    ['"anthropic/claude-x"', "opus", ':4: Text needs quotes. Did you mean "opus"?'],
    ['"anthropic/claude-x"', "“opus”", /^:4: “ is no quote/],
    ['claude-x"', "claude-x", /^:4: A quote or a comment is never closed/],
    ['["writer"]', '["writer"}', /^:10: The bracket of line 10 is open. Did you mean to add a \]/],
    [/\}\n$/, "", /^:14: The bracket of line 1 is open/],
    [/$/, "}", /^:16: "}" is outside/],
    ["anthropic/claude-x", "opsu", ':4: "opsu" names no model. Did you mean "opus"?'],
    ["anthropic/claude-x", "nobody/x", /^:4: "nobody\/x" names no model. Write provider\/model/],
    ['"string"', '"strnig"', /^:6: writer.tools.draft.params.type: .* Did you mean "string"\?$/],
    ['"name": "goal", ', "", /^:11: editor.tools.acceptOrReject.params.name: It is missing/],
    ['"params": [{ "name": "goal"', '"parms": [{ "name": "goal"', /^:11: .*Did you mean "params"/],
    ['["writer"]', '["editor",\n"writr"]', ':11: There is no agent "writr". Did you mean "writer"?'],
    ["editor.acceptOrReject", "editor.acceptOrRejct", /^:5: "editor" has no tool .* "acceptOrReject"\?$/],
    ['["writer"]', '["writer.sign_off"]', /^:10: "writer" has no tool "sign_off". Use one of: draft/],
    ["default-workflow", "defualt-workflow", /^:2: There is no workflow .* Did you mean "defualt-workflow"/],
    ['"editor": {', '"writer": {', /^:9: "writer" is on line 3 already/],
    ['"editor": {', '"the editor": {', /^:9: the editor: use up to 64 letters/],
    ['"model"', '"Prompt": "x", "model"', /^:7: .*"prompt" is given twice/],
    ["prompts/writer.md", "writer.md", /^:7: .*There is no file "writer.md".* Did you mean "prompts\/writer.md"\?$/],
    ["prompts/writer.md", "prompts/../../.env", /^:7: .*is outside .claude-looper/],
    ["prompts/writer.md", "/etc/hostname", /^:7: .*is outside .claude-looper/],
    ['[{ "draft"', '["bash",\n{ "read"', /^:7: "read" is the name of a built-in tool/],
    ['[{ "draft"', '["finish", { "draft"', /^:6: .*Did you mean \{"finish": \{"params": \[\]\}\}/],
    ['"draft": {', '"draft": { does: "plan",', /^:6: "draft" plans, so it needs/],
    [/\[\{ "draft".*\]/, "[]", /^:6: "writer" has no tool with which/],
    [/editor/g, "judge", /^:2: Nobody can sign off. Give one agent "closes": true, or name it "editor"/],
    [/"subscribesTo"/g, 'starts: true, "subscribesTo"', /^:10: "writer" starts the loop already/],
    ['"model"', 'closes: "yes", "model"', /^:4: writer.closes: Give true or false/],
    [/.*/s, " // nothing\n", /^:1: It is empty/],
    [/.*/s, "[]", /^:1: It holds no workflow/],
    [/.*/s, "[".repeat(100_000), /nested too deeply/],
    [/.*/s, "[".repeat(30) + "]".repeat(30), /nested over 20 deep/],
    [/.*/s, " ".repeat(600_000), /over 512 KB/],
  ])("names the line of the slip in case %#", async (from, to, expected) => {
    expect(await faultOf(edited(from, to))).toMatch(expected);
  });

  test("names several slips at once", async () => {
    const text = edited('"model"', "modle").replace('"subscribesTo": ["w', 'subsribesTo: ["w');
    expect((await faultOf(text)).split("\n").map((line) => line.split(":")[1])).toEqual(["4", "10"]);
  });

  test("refuses a broken prompt", async () => {
    expect(await faultOf(CLEAN, { prompt: "a\n{% if task %}" })).toMatch(/^:7: .*not a valid Liquid.*line:2/);
    expect(await faultOf(CLEAN, { prompt: "{{ tasks }}" })).toMatch(/^:7: .*uses "tasks".*Did you mean "task"/);
    expect(await faultOf(CLEAN, { prompt: "x".repeat(50_001) })).toMatch(/^:7: .*over 50000 characters/);
  });
});

test("a team given whole has its faults by path", () => {
  const [writer, editor] = TEAM.agents;
  const agents = [{ ...writer, prompt: '{% include "gone" %}' }, editor, { ...editor, name: "Editor" }];
  expect(teamFaults({ name: "x", agents }, "editor").map(({ path }) => path)).toEqual([["agents", 2]]);
  expect(teamFaults({ name: "x", agents }, "editor", {}).map(({ path }) => path)).toEqual([
    ["agents", 2],
    ["agents", 0, "prompt"],
  ]);
});
