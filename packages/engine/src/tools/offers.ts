import { readFileSync } from "node:fs";
import { z } from "zod";
import { type ToolName, type ToolOffer, UnitTerms } from "../protocol/index.ts";
import { assetPath } from "../support/assets.ts";
import { parseYaml } from "../support/yaml-file.ts";
import { type Shape, shapeOf } from "./schemas.ts";

/** A nested field is named by its path, as in `steps.title`. */
const Fields = z.record(z.string(), z.string());
const Descriptions = z.record(z.string(), z.object({ description: z.string(), fields: Fields }));

let descriptions: z.infer<typeof Descriptions> | undefined;

/** A plan that one agent carries out has no use for what a unit of a swarm declares. */
function withoutUnitTerms({ properties, items, ...shape }: Shape): Shape {
  const kept = Object.entries(properties ?? {}).filter(([name]) => !(name in UnitTerms.shape));
  return {
    ...shape,
    ...(items && { items: withoutUnitTerms(items) }),
    ...(properties && { properties: Object.fromEntries(kept.map(([name, field]) => [name, withoutUnitTerms(field)])) }),
  };
}

export function offerTools(names: readonly ToolName[], { isSwarm = false } = {}): ToolOffer[] {
  descriptions ??= parseYaml(Descriptions, readFileSync(assetPath("prompts", "tools.yaml"), "utf8"), "tools.yaml");
  return names.map((name) => {
    const isPlan = name === "submit_plan";
    const words = descriptions?.[isPlan && isSwarm ? "submit_plan_of_units" : name];
    const shape = isPlan && !isSwarm ? withoutUnitTerms(shapeOf(name)) : shapeOf(name);
    if (!words) throw new Error(`prompts/tools.yaml does not describe the tool "${name}".`);
    return { name, description: words.description, inputSchema: describe(shape, words.fields, "") };
  });
}

/** Uses only the keywords that every provider accepts. The limits are checked when a call arrives. */
function describe(shape: Shape, fields: z.infer<typeof Fields>, prefix: string): ToolOffer["inputSchema"] {
  const properties = Object.entries(shape.properties ?? {}).map(([name, field]) => {
    const description = fields[prefix + name];
    return [name, { ...describe(field, fields, `${prefix}${name}.`), ...(description && { description }) }];
  });
  return {
    type: shape.type,
    ...(shape.enum && { enum: shape.enum }),
    ...(shape.items && { items: describe(shape.items, fields, prefix) }),
    ...(shape.properties && { properties: Object.fromEntries(properties) }),
    ...(shape.required && { required: shape.required }),
  };
}
