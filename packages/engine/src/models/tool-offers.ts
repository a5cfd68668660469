import type { ToolOffer } from "../protocol/index.ts";
import { isObject, type Json, type JsonObject, sendable } from "./json.ts";

const words = (text: string): Set<string> => new Set(text.split(" "));

const HOLD_SCHEMAS = words("items prefixItems additionalProperties propertyNames contains not anyOf oneOf allOf");
const HOLD_NAMED_SCHEMAS = words("properties patternProperties $defs definitions");
const HOLD_VALUES = words(
  "type title description default examples enum const required format pattern $ref multipleOf uniqueItems " +
    "minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength minItems maxItems minProperties maxProperties",
);

interface SentTool {
  name: string;
  description: string;
  schema: JsonObject & { type: "object" };
}

function standardPart(value: Json): Json {
  if (Array.isArray(value)) return value.map(standardPart);
  return isObject(value) ? standardKeywords(value) : value;
}

/** Claude refuses keywords outside the standard, such as OpenAPI's `nullable`. */
function standardKeywords(schema: JsonObject): JsonObject {
  const kept: JsonObject = {};
  for (const [keyword, value] of Object.entries(schema)) {
    if (HOLD_VALUES.has(keyword)) kept[keyword] = value;
    else if (HOLD_SCHEMAS.has(keyword)) kept[keyword] = standardPart(value);
    else if (HOLD_NAMED_SCHEMAS.has(keyword) && isObject(value)) {
      kept[keyword] = Object.fromEntries(Object.entries(value).map(([name, part]) => [name, standardPart(part)]));
    }
  }
  return kept;
}

/** No provider takes alternatives at the root, so their fields are offered side by side. The tool checks its input. */
function objectRoot({ anyOf, oneOf, allOf, ...root }: JsonObject): SentTool["schema"] {
  const fields = [anyOf, oneOf, allOf, root]
    .flat()
    .flatMap((part) => (isObject(part) && isObject(part.properties) ? Object.entries(part.properties) : []));
  return { ...root, type: "object", properties: Object.fromEntries(fields) };
}

export function toSentTools(offers: readonly ToolOffer[]): SentTool[] {
  return offers.map(({ name, description, inputSchema }) => ({
    name,
    description: description.toWellFormed(),
    schema: objectRoot(standardKeywords(sendable(inputSchema))),
  }));
}
