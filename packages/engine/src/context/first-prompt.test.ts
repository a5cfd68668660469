import { expect, test } from "vitest";
import { estimateTokens } from "../core/budget.ts";
import { settle } from "../core/settle.ts";
import { runStarted } from "../testing/runs.ts";
import { firstPrompt } from "./first-prompt.ts";
import { NO_MATERIAL } from "./material.ts";
import { loadNotes } from "./notes.ts";
import { loadWorkflow } from "./workflow-files.ts";

const lines = (count, word) => Array.from({ length: count }, (_, line) => `${word} number ${line + 1}.`).join("\n");
const paths = Array.from({ length: 250 }, (_, place) => `packages/engine/source/part-${place}.ts`);
const material = {
  ...NO_MATERIAL,
  named: [{ path: "long.ts", text: lines(1500, "Line") }],
  rules: [
    { path: "AGENTS.md", text: lines(900, "Rule") },
    { path: "web/AGENTS.md", text: "A short rule." },
  ],
  history: [1, 2, 3, 4, 5].map((n) => ({
    title: `Task ${n}`,
    status: "complete",
    summary: lines(100, "Did"),
    files: [],
  })),
};

test("as the window narrows, the tree gives way first, then the history, then long files, and the rules last", async () => {
  const prepared = { base: {}, settings: { setup: null, checks: [] }, sandbox: "none", notices: [] };
  const workflow = await loadWorkflow("/nowhere", "quick");
  const { state } = settle(null, [runStarted({ workflow }), { type: "project_prepared", prepared }], 0);
  const project = { files: new Map(paths.map((path) => [path, {}])) };
  const sources = { project, material, note: loadNotes(), prints: () => true };
  const marks = {
    tree: "part-249.ts",
    history: "Task 3",
    middle: "Line number 201.",
    file: "Line number 200.\n",
    rules: "Rule number 450.",
  };
  const lost = new Set();
  for (let window = 50_000; window > 5000; window -= 500) {
    const { system, text, tokens, items } = await firstPrompt(state, sources, { window, tools: [], images: [] });
    const missing = Object.keys(marks).filter((name) => !text.includes(marks[name]));
    expect(missing.filter((name) => !lost.has(name)).length).toBeLessThanOrEqual(1);
    for (const name of missing) lost.add(name);
    if (missing.at(-1) === "middle")
      expect(text).toMatch(/number 200\.\n\[lines 201 to 1450 are left out\]\nLine number 1451/);
    expect(text).toContain(state.options.task);
    expect(text).toContain("A short rule.");
    expect(estimateTokens(system + text)).toBeLessThan(window * 0.8);
    expect(items.reduce((sum, item) => sum + item.tokens, 0)).toBe(tokens);
  }
  expect([...lost]).toEqual(Object.keys(marks));
});
