import { expect, test } from "vitest";
import { consentTo, consentWait } from "./consent.ts";

const way = { type: "http", url: "https://a.invalid/mcp?x=1", headers: { "X-Team": "core" } };
const server = { id: "1", name: "docs", path: ".mcp.json", line: 3, isOperators: false, way };

test("one user's consent is no other's", async () => {
  const settings = new Map();
  const prepared = { base: { origin: { location: "/repo" } } };
  const ask = (owner, answers = []) => consentTo(server, { owner, prepared, consents: new Map(answers) }, settings);
  expect([await ask("a", [["1", true]]), await ask("a"), await ask("b")]).toEqual([true, true, null]);
});

test("the question shows all that is sent to an HTTP server", () => {
  expect(consentWait(server)).toMatchObject({ command: "https://a.invalid/mcp?x=1\nX-Team: core", server: "1" });
});
