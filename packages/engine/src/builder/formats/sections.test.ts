import { expect, test } from "vitest";
import { readSections } from "./sections.ts";

const read = (text) => readSections(text, ["PLAN", "NOTES", "references/*"]);

test("sections are found in any letter case, and a mark inside a code fence is content", () => {
  const fenced = "Title\n=====\n````md\n```\n=== NOTES ===\n```\n````\n~~~\n=== PLAN ===\n~~~";
  const text = `Here it is.\n=== plan ===\n${fenced}\n===NOTES===  \n\`\`\`json\n{}\n\`\`\`\n=== references/a.md ===\n`;
  const { sections, faults } = read(text.replaceAll("\n", "\r\n"));
  expect([Object.fromEntries(sections), faults]).toEqual([{ PLAN: fenced, NOTES: "{}", "references/a.md": "" }, []]);
});

test.for([
  ["=== PLAN ===\na", "=== NOTES === is missing."],
  ["=== PLAN ===\n=== NOTES ===\n=== Plan ===", "=== PLAN === is there twice."],
  ["```\n=== PLAN ===\n=== NOTES ===\n```", "inside a code fence, that line is content"],
  ["=== PLAN ===\n```\n=== NOTES ===", "fence at line 2 is never closed"],
  ["=== PLAN ===\n=== NOTES ===\n=== MORE ===", "=== MORE === is none of the sections"],
  ["=== PLAN ===\n=== NOTES ===\n=== references/../../x ===", "is none of the sections"],
])("%j is sent back with the reason", ([text, reason]) => {
  expect(read(text).faults.join("\n")).toContain(reason);
});
