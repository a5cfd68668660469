import { z } from "zod";
import { ifValid, isObject } from "../models/json.ts";
import type { ToolOffer } from "../protocol/index.ts";
import { clipped } from "./text.ts";

// One schema that a provider refuses fails every request of the conversation. So a server's is rebuilt from the
// keywords that all of them take, with its references written out. The server still checks the input by its own.

const DEEPEST = 12;
/** The characters that may be looked at for one tool. References let a small schema stand for a vast one. */
const MOST_WORK = 500_000;
const LEAST_WORK_OF_A_PART = 500;
const DESCRIPTION_CHARACTERS = 1000;
const FIELD_NAME = /^[\w.-]{1,64}$/;

type Schema = ToolOffer["inputSchema"];

const Type = z.enum(["object", "array", "string", "number", "integer", "boolean", "null"]);
const Scalar = z.union([z.string(), z.number(), z.boolean(), z.null()]);
const Count = ifValid(z.int().nonnegative());
const Members = z.record(z.string(), z.unknown());
const Parts = ifValid(z.array(z.unknown()).min(1));

const Keywords = z.object({
  type: ifValid(z.union([Type, z.array(Type).min(1)])),
  description: ifValid(z.string().transform((text) => clipped(text, DESCRIPTION_CHARACTERS))),
  enum: ifValid(z.array(Scalar).min(1)),
  const: ifValid(Scalar),
  default: ifValid(Scalar),
  minimum: ifValid(z.number()),
  maximum: ifValid(z.number()),
  minLength: Count,
  maxLength: Count,
  minItems: Count,
  maxItems: Count,
  required: ifValid(z.array(z.string())),
  properties: ifValid(Members),
  additionalProperties: ifValid(Members),
  items: ifValid(Members),
  anyOf: Parts,
  oneOf: Parts,
  allOf: Parts,
  $ref: ifValid(z.string().startsWith("#")),
});

function targetOf(root: unknown, reference: string): unknown {
  const steps = reference.split("/").slice(1);
  const into = (part: unknown, step: string): unknown =>
    typeof part === "object" && part !== null
      ? Reflect.get(part, step.replaceAll("~1", "/").replaceAll("~0", "~"))
      : null;
  return steps.reduce(into, root);
}

function merged(parts: Schema[]): Schema {
  const properties = Object.assign({}, ...parts.map((part) => part.properties));
  const required = [...new Set(parts.flatMap((part) => part.required ?? []))];
  return Object.assign(
    {},
    ...parts,
    parts.some((part) => part.properties) && { properties },
    required.length > 0 && { required },
  );
}

/** Null for one that is too large, or that needs a field whose name a provider would refuse. */
export function portableSchema(root: unknown): Schema | null {
  let workLeft = MOST_WORK;

  function rebuild(given: unknown, depth: number, followed: string[]): Schema {
    workLeft -= Math.max(JSON.stringify([given]).length, LEAST_WORK_OF_A_PART);
    if (workLeft < 0) throw new RangeError("The schema is too large.");
    if (depth > DEEPEST) return {};
    const inner = (part: unknown): Schema => rebuild(part, depth + 1, followed);
    const {
      $ref,
      allOf,
      anyOf,
      oneOf,
      properties,
      required,
      additionalProperties,
      items,
      const: only,
      ...rest
    } = Keywords.parse(isObject(given) ? given : {});
    if (required?.some((name) => !FIELD_NAME.test(name))) throw new RangeError("A field has a bad name.");
    const fields = Object.entries(properties ?? {}).filter(([name]) => FIELD_NAME.test(name));
    const own = {
      ...(only !== undefined && { enum: [only] }),
      ...Object.fromEntries(Object.entries(rest).filter(([, value]) => value !== undefined)),
      ...(properties && { properties: Object.fromEntries(fields.map(([name, part]) => [name, inner(part)])) }),
      ...(required && { required }),
      ...(additionalProperties && { additionalProperties: inner(additionalProperties) }),
      ...([rest.type].flat().includes("array") && { items: inner(items) }),
      ...((anyOf ?? oneOf) && { anyOf: (anyOf ?? oneOf ?? []).map(inner) }),
    };
    const referred = $ref && !followed.includes($ref) ? rebuild(targetOf(root, $ref), depth, [...followed, $ref]) : {};
    return merged([referred, ...(allOf ?? []).map(inner), own]);
  }

  try {
    return { ...rebuild(root, 0, ["#"]), type: "object" };
  } catch (error) {
    // Also what a schema that is nested beyond the stack ends in.
    if (error instanceof RangeError) return null;
    throw error;
  }
}
