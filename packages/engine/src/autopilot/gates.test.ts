import { expect, test } from "vitest";
import { openChange } from "../proof/testing.ts";
import { DEFAULT_AUTOPILOT } from "../protocol/index.ts";
import { gatesOf } from "./gates.ts";

const manifest = (fields) => JSON.stringify({ name: "app", dependencies: { a: "1" }, ...fields });
const BASE = {
  "package.json": manifest({}),
  "api.ts": "export function open() {}\nexport { shut as close, type Door };\n",
  "api.py": "def open():\n    pass\n\ndef _inner():\n    pass\n",
  "api.test.ts": "export const helper = 1;\n",
};

test.for([
  [{ "db/Migrations/1.py": "" }, "It changes a schema: db/Migrations/1.py."],
  [{ "package.json": manifest({ dependencies: { a: "2" } }) }, "It changes dependencies: package.json."],
  [{ "api.ts": "export { shut as close, type Door };\n" }, "It may break an API, by removing open from api.ts."],
  [{ "api.py": null }, "It may break an API, by removing open from api.py."],
  [{ "billing/tax.ts": "" }, "It changes a gated path: billing/tax.ts."],
  [
    { "package.json": manifest({ version: "2.0.0" }), "api.py": "def open():\n    return 1\n", "api.test.ts": null },
    "",
  ],
])("a change is gated by what its files show: %j", async ([edits, reason]) => {
  const { context, checkpoint } = await openChange(BASE, edits);
  const rules = { ...DEFAULT_AUTOPILOT.gates, paths: ["billing/"] };
  expect((await gatesOf(rules, { files: checkpoint, plan: null }, context.project.blobs)).join(" ")).toBe(reason);
});
