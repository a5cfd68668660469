import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { SubmitTool, WorkTool } from "../protocol/index.ts";
import { assetPath } from "../support/assets.ts";
import { builtInTools, offerTools } from "./index.ts";

interface Schema {
  description?: string;
  properties?: Record<string, Schema>;
  items?: Schema;
}

function fieldsOf(schema: Schema, prefix = ""): [string, Schema][] {
  return Object.entries((schema.items ?? schema).properties ?? {}).flatMap(([name, field]): [string, Schema][] => [
    [prefix + name, field],
    ...fieldsOf(field, `${prefix}${name}.`),
  ]);
}

const offers = offerTools([...WorkTool.options, ...SubmitTool.options]);

const ofUnits = { ...offerTools(["submit_plan"], { isSwarm: true })[0], name: "submit_plan_of_units" };

test.each([...offers, ofUnits])("$name has a plain schema that carries every description", ({ name, inputSchema }) => {
  const fields = fieldsOf(inputSchema);
  const keywords = [inputSchema, ...fields.flatMap(([, field]) => [field, field.items ?? {}])].flatMap(Object.keys);
  expect(inputSchema.type).toBe("object");
  expect(["type", "properties", "required", "items", "enum", "description"]).toEqual(expect.arrayContaining(keywords));
  const described = Object.fromEntries(fields.map(([path, { description }]) => [path, description]));
  expect(described).toEqual(parse(readFileSync(assetPath("prompts", "tools.yaml"), "utf8"))[name].fields);
});

test("only the required fields are marked so", () => {
  expect(offerTools(["bash"])[0]?.inputSchema).toMatchObject({
    required: ["command"],
    properties: { timeout: { type: "number" }, background: { type: "boolean" } },
  });
});

test("the executor's tools stay short, since every request carries them", () => {
  const { tools } = parse(readFileSync(assetPath("prompts", "agents", "executor.md"), "utf8").split("---")[1]);
  const lengthOf = (hasDesktop) =>
    JSON.stringify(offerTools(builtInTools({ tools, submit: "submit_work" }, () => hasDesktop))).length;
  expect(lengthOf(false)).toBeLessThan(5200);
  expect(lengthOf(true) - lengthOf(false)).toBeLessThan(2100);
});
