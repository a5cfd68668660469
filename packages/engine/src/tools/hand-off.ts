import { z } from "zod";
import type { ToolContext, ToolOutcome } from "../ports/tools.ts";
import {
  LoopInput,
  type LoopParam,
  type LoopTool,
  MAX_HAND_OFF_CHARACTERS,
  type ParamType,
  PlannedTitles,
  type ToolOffer,
} from "../protocol/index.ts";
import { parseWith } from "./arguments.ts";
import { failure, success } from "./results.ts";
import type { Shape } from "./schemas.ts";

const VALUES: Record<ParamType, z.ZodType> = {
  string: z.string(),
  number: z.number(),
  integer: z.number().int(),
  boolean: z.boolean(),
  array: z.array(z.json()),
  object: LoopInput,
};

function schemaOf({ name, type, enum: choices, items }: LoopParam, { does }: LoopTool): z.ZodType {
  if (does === "plan" && name === "tasks") return PlannedTitles;
  if (type === "array" && items) return z.array(VALUES[items]);
  return type === "string" && choices ? z.enum(choices) : VALUES[type];
}

function shapeOfParam({ type, enum: choices, items = "string" }: LoopParam): Shape {
  return {
    type,
    ...(type === "string" && choices && { enum: choices }),
    ...(type === "array" && { items: { type: items } }),
  };
}

function byName<Value>({ params }: LoopTool, value: (param: LoopParam) => Value): Record<string, Value> {
  return Object.fromEntries(params.map((param) => [param.name, value(param)]));
}

function requiredOf({ params }: LoopTool): string[] {
  return params.filter(({ required = true }) => required).map(({ name }) => name);
}

/** A team's tool as its file describes it. */
export function offerHandOff(tool: LoopTool, usualDescription: string): ToolOffer {
  const properties = byName(tool, (param) => ({
    ...LoopInput.parse(shapeOfParam(param)),
    ...(param.description && { description: param.description }),
  }));
  return {
    name: tool.name,
    description: tool.description ?? usualDescription,
    inputSchema: { type: "object", properties, required: requiredOf(tool) },
  };
}

export function handOff(tool: LoopTool, json: string, context: ToolContext): ToolOutcome {
  const schema = z.object(
    byName(tool, (param) => (param.required === false ? schemaOf(param, tool).optional() : schemaOf(param, tool))),
  );
  const shape: Shape = { type: "object", properties: byName(tool, shapeOfParam), required: requiredOf(tool) };
  const parsed = parseWith({ name: tool.name, schema, shape }, json, context);
  if ("result" in parsed) return parsed;
  const input = LoopInput.parse(parsed.input);
  if (JSON.stringify(input).length > MAX_HAND_OFF_CHARACTERS)
    return failure(context, "hand_off_too_long", { name: tool.name, most: MAX_HAND_OFF_CHARACTERS });
  return { ...success(context.note("handed_off")), events: context.team?.handOff(tool, input) };
}
