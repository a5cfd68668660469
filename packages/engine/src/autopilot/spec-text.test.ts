import { expect, test } from "vitest";
import { readSpec } from "./spec-text.ts";

test("a spec is read as models write it, and neither a code block nor an empty heading counts", () => {
  const spec = readSpec(
    [
      "# Export",
      "## 1. **Problem statement**:",
      "## REQUIREMENTS",
      "### Files",
      "1. **r1** Saves",
      "   - as CSV",
      "* R2: Loads",
      "* R2: Again",
      "* Has no id",
      "## Acceptance Criteria",
      "- [ ] One",
      "  * [x] Two",
      "- [ ] ",
      "```",
      "## Problem Statement",
      "- [ ] Three",
      "```",
    ].join("\r\n"),
  );
  expect([...spec.sections.keys()]).toEqual(["export", "requirements", "files", "acceptance criteria"]);
  expect([...spec.requirements.keys()]).toEqual(["R1", "R2"]);
  expect(spec.requirements.get("R1")).toContain("as CSV");
  expect(spec).toMatchObject({ unnumbered: 2, checkboxes: 2 });
});

test("a fence within a longer one hides no later section", () => {
  const { requirements } = readSpec("## Design\n````\n```js\n````\n## Requirements\n- R1: Saves");
  expect([...requirements.keys()]).toEqual(["R1"]);
});
