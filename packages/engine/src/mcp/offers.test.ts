import fc from "fast-check";
import { expect, test } from "vitest";
import { loadNotes } from "../context/notes.ts";
import { estimateTokens } from "../core/budget.ts";
import { startHarness, TARGETS } from "../testing/models/harness.ts";
import { offeredName, prefixOf } from "./names.ts";
import { chooseOffers } from "./offers.ts";
import { resultOf } from "./result.ts";
import { portableSchema } from "./schema.ts";

const listed = (name, tools) => ({ server: { name, path: ".mcp.json", line: 2, secrets: ["made-up-secret"] }, tools });
const tool = (name, inputSchema = { type: "object" }, description = "") => ({ name, description, inputSchema });

const AWKWARD = {
  $schema: "http://json-schema.org/draft-04/schema#",
  type: "object",
  allOf: [{ $ref: "#/definitions/Node" }],
  properties: {
    list: { type: "array", nullable: true, items: [{ type: "string" }] },
    size: { type: "int", minimum: 1, exclusiveMinimum: true, required: true, default: { nullable: true } },
    way: { oneOf: [{ const: "up" }, { $ref: "https://a.invalid/schema" }] },
    "filter[name]": { type: "string" },
    any: true,
  },
  definitions: { Node: { properties: { next: { $ref: "#/definitions/Node" } }, required: ["next"] } },
};

test("names fit every provider, and two tools never share one", () => {
  const name = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.string({ unit: fc.constantFrom("a", "_", "."), maxLength: 70, size: "max" }),
    fc.constantFrom("a", "a_", "a__b", "_b", "b__c", "c"),
  );
  fc.assert(
    fc.property(name, name, name, name, (server, one, otherServer, other) => {
      expect(offeredName(server, one)).toMatch(/^mcp__[\w-]{1,59}$/);
      expect(offeredName(server, one).startsWith(prefixOf(otherServer))).toBe(server === otherServer);
      expect(offeredName(server, one) === offeredName(server, other)).toBe(one === other);
    }),
    { numRuns: 500 },
  );
  expect(offeredName("my_docs", "get-page")).toBe("mcp__my_docs__get-page");
});

test("a schema keeps what is standard, with its references written out", () => {
  expect(portableSchema(AWKWARD)).toEqual({
    type: "object",
    properties: {
      next: {},
      list: { type: "array", items: {} },
      size: { minimum: 1 },
      way: { anyOf: [{ enum: ["up"] }, {}] },
      any: {},
    },
    required: ["next"],
  });
  const $defs = Array.from({ length: 50 }, (_, n) => ({ anyOf: Array(50).fill({ $ref: `#/$defs/${n + 1}` }) }));
  expect(portableSchema({ $defs, $ref: "#/$defs/0" })).toBeNull();
});

test.each(Object.keys(TARGETS))("%s takes the offers of awkward tools", async (target) => {
  const tools = [tool("é/".repeat(90), AWKWARD, "\0\ud800 made-up-secret"), tool("a", { anyOf: [AWKWARD] }), tool("a")];
  const { offers } = chooseOffers([listed("My Server!", tools)], 20_000);
  const { reply, standIn } = await startHarness(TARGETS[target]);
  await reply({ tools: offers });
  expect(standIn.requests[0].toolNames).toHaveLength(2);
  expect(standIn.requests[0].raw).not.toContain("made-up-secret");
});

test("servers share the room, and the person hears what was left out", () => {
  const many = Array.from({ length: 200 }, (_, n) => tool(`t${n}`));
  const servers = [listed("big", many), listed("small", [tool("odd", { required: ["a b"] }), tool("only")])];
  const { offers, faults } = chooseOffers(servers, 300);
  expect(estimateTokens(JSON.stringify(offers))).toBeLessThanOrEqual(300);
  expect(offers.at(-1).name).toBe("mcp__small__only");
  expect(faults.map(({ message }) => message)).toEqual([
    expect.stringMatching(new RegExp(`"big".*300 tokens.*: t${offers.length - 1}, .* and \\d+ more`)),
    expect.stringMatching(/"small".*: odd\.$/),
  ]);
  expect(chooseOffers(servers, 1e6).offers).toHaveLength(100);
});

test("a result is plain, bounded and never empty", () => {
  const shown = (answer) => resultOf({ content: [], ...answer }, { secrets: ["made-up-secret"], note: loadNotes() });
  const said = (text) => shown({ content: [{ type: "text", text }] }).text;
  expect(said("\x1b[31m{{ a }}\0\ud800\r\nmade-up-secret")).toBe("{{ a }}\uFFFD\n[key removed]");
  expect(said("x".repeat(1e6)).length).toBeLessThan(51_000);
  expect(shown({ structuredContent: { a: 1 } })).toEqual({ text: '{"a":1}', isError: false });
  expect(shown({ isError: true })).toEqual({ text: "The tool failed, and gave no reason.", isError: true });
});
