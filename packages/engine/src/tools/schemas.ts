import { z } from "zod";
import { type ToolName, toolInputs, UnitTerms } from "../protocol/index.ts";

/** The part of JSON Schema that tool inputs use. Parsing drops every other keyword. */
const Shape = z.object({
  type: z.enum(["object", "array", "string", "number", "integer", "boolean"]),
  enum: z.array(z.string()).optional(),
  get properties(): z.ZodOptional<z.ZodRecord<z.ZodString, typeof Shape>> {
    return z.record(z.string(), Shape).optional();
  },
  required: z.array(z.string()).optional(),
  get items(): z.ZodOptional<typeof Shape> {
    return Shape.optional();
  },
  minItems: z.number().optional(),
});
export type Shape = z.infer<typeof Shape>;

const shapes = new Map<ToolName, Shape>();

/** A plan that one agent carries out has no use for what a unit of a swarm declares. */
function withoutUnitTerms({ properties, items, ...shape }: Shape): Shape {
  const kept = Object.entries(properties ?? {}).filter(([name]) => !(name in UnitTerms.shape));
  return {
    ...shape,
    ...(items && { items: withoutUnitTerms(items) }),
    ...(properties && { properties: Object.fromEntries(kept.map(([name, field]) => [name, withoutUnitTerms(field)])) }),
  };
}

export function shapeOf(name: ToolName, { isSwarm }: { isSwarm: boolean }): Shape {
  const shape = shapes.get(name) ?? Shape.parse(z.toJSONSchema(toolInputs[name], { io: "input" }));
  shapes.set(name, shape);
  return name === "submit_plan" && !isSwarm ? withoutUnitTerms(shape) : shape;
}
