import { z } from "zod";
import { type ToolName, toolInputs } from "../protocol/index.ts";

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

export function shapeOf(name: ToolName): Shape {
  const shape = shapes.get(name) ?? Shape.parse(z.toJSONSchema(toolInputs[name], { io: "input" }));
  shapes.set(name, shape);
  return shape;
}
