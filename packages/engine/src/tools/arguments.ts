import type { z } from "zod";
import { isObject } from "../models/json.ts";
import type { ToolContext } from "../ports/tools.ts";
import {
  issuesOf,
  isTooDeep,
  MAX_VALUE_DEPTH,
  messageOf,
  type ToolInput,
  type ToolName,
  toolInputs,
} from "../protocol/index.ts";
import { type Finished, failure } from "./results.ts";
import { type Shape, shapeOf } from "./schemas.ts";

const MAX_ISSUES_SHOWN = 10;

export function parseArguments<Name extends ToolName>(
  name: Name,
  json: string,
  context: ToolContext,
): { input: ToolInput<Name> } | Finished {
  const parsed = parseWith({ name, schema: toolInputs[name], shape: shapeOf(name, context) }, json, context);
  return "result" in parsed ? parsed : { input: parsed.input as ToolInput<Name> };
}

/** Accepts the slips that have only one meaning. Broken JSON is never mended: it may be a call that was cut off. */
export function parseWith(
  { name, schema, shape }: { name: string; schema: z.ZodType; shape: Shape },
  json: string,
  context: ToolContext,
): { input: unknown } | Finished {
  const fields = Object.keys(shape.properties ?? {}).map((field) => ({
    name: field,
    required: shape.required?.includes(field) ?? false,
  }));
  let value: unknown;
  try {
    value = JSON.parse(json.trim() || "{}") ?? {};
  } catch (error) {
    return failure(context, "tool_not_json", { name, fields, message: messageOf(error) });
  }
  const repaired = repair(value, shape);
  if (isTooDeep(repaired)) return failure(context, "tool_too_deep", { name, most: MAX_VALUE_DEPTH });
  const parsed = schema.safeParse(repaired);
  if (parsed.success) return { input: parsed.data };
  const issues = issuesOf(parsed.error).slice(0, MAX_ISSUES_SHOWN);
  return failure(context, "tool_bad_arguments", { name, fields, issues });
}

function repair(sent: unknown, shape: Shape): unknown {
  if (shape.type === "string") {
    if (typeof sent !== "string" || shape.enum?.includes(sent)) return sent;
    return shape.enum?.find((choice) => choice.toLowerCase() === sent.trim().toLowerCase()) ?? sent;
  }
  const value = typeof sent === "string" ? decode(sent, shape) : sent;
  const { items, properties } = shape;
  if (items && Array.isArray(value)) return value.map((item) => repair(item, items));
  if (!properties || !isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(properties).flatMap(([name, field]) => {
      const repaired = repair(Object.hasOwn(value, name) ? value[name] : undefined, field);
      if (repaired !== null && repaired !== undefined) return [[name, repaired]];
      const mayBeEmpty = field.type === "array" && !field.minItems && shape.required?.includes(name);
      return mayBeEmpty ? [[name, []]] : [];
    }),
  );
}

/** A string in the place of another type often holds that value's JSON. If not, the schema names the field. */
function decode(text: string, shape: Shape): unknown {
  try {
    return JSON.parse((shape.type === "boolean" ? text.toLowerCase() : text).trim() || "null");
  } catch {
    return text;
  }
}
