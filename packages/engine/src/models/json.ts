import { z } from "zod";
import { isTooDeep, MAX_VALUE_DEPTH } from "../protocol/index.ts";

export type Json = z.core.util.JSONType;
export type JsonObject = Record<string, Json>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** For a field of something that has already been parsed as JSON. */
export const JsonObject = z.custom<JsonObject>(isObject);

/** For a field on which servers differ: one that is not as expected counts as absent. */
export function ifValid<Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> {
  return schema.optional().catch(undefined);
}

/** A copy that every server can parse: without lone surrogates, and with null for what is nested too deeply. */
export function sendable(object: JsonObject, depth = 0): JsonObject {
  const entries = Object.entries(object).map(([key, value]) => [key.toWellFormed(), sendableValue(value, depth + 1)]);
  return Object.fromEntries(entries);
}

function sendableValue(value: Json, depth: number): Json {
  if (typeof value === "string") return value.toWellFormed();
  if (typeof value !== "object" || value === null) return value;
  if (depth > MAX_VALUE_DEPTH) return null;
  return Array.isArray(value) ? value.map((item) => sendableValue(item, depth + 1)) : sendable(value, depth);
}

export function parseObject(text: string): JsonObject | null {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) && !isTooDeep(value) ? value : null;
  } catch {
    return null;
  }
}
