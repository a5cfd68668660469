import { groupBy } from "../client/group-by.ts";

/** As much of JSON Schema as Zod writes for our routes. */
export interface Schema {
  type?: string | string[];
  description?: string;
  format?: string;
  const?: unknown;
  enum?: unknown[];
  default?: unknown;
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
  propertyNames?: Schema;
  additionalProperties?: Schema | boolean;
  minimum?: number;
  exclusiveMinimum?: number;
  maximum?: number;
  minLength?: number;
  maxLength?: number;
  maxItems?: number;
}

export interface SchemaField {
  name: string;
  schema: Schema;
  isRequired: boolean;
}

export function variantsOf(schema: Schema): Schema[] {
  return (schema.anyOf ?? schema.oneOf)?.flatMap(variantsOf) ?? [schema];
}

/** The fields of an object, or of an array's items. Of alternatives, a field is required only if each has it. */
export function fieldsOf(schema: Schema): SchemaField[] {
  if (schema.items) return fieldsOf(schema.items);
  if (schema.allOf) return schema.allOf.flatMap(fieldsOf);
  if (schema.anyOf ?? schema.oneOf) {
    const variants = variantsOf(schema).filter(({ type }) => type !== "null");
    return [...groupBy(variants.flatMap(fieldsOf), ({ name }) => name)].map(([name, same]) => ({
      name,
      schema: { anyOf: same.map((field) => field.schema) },
      isRequired: same.filter(({ isRequired }) => isRequired).length === variants.length,
    }));
  }
  return Object.entries(schema.properties ?? {}).map(([name, field]) => ({
    name,
    schema: field,
    isRequired: schema.required?.includes(name) ?? false,
  }));
}

function plainTypeOf({ type = "any", items, allOf, additionalProperties: values, properties }: Schema): string {
  if (items) return `list of ${typeOf(items)}`;
  if (allOf) return "object";
  if (!properties && typeof values === "object") return `map to ${typeOf(values)}`;
  return [type].flat().join(" or ");
}

export function typeOf(schema: Schema): string {
  return [...new Set(variantsOf(schema).map(plainTypeOf))].join(" or ");
}

/** Zod bounds every integer by what a double can hold, which is no news. */
function bound(words: string, value: number | undefined, unit = ""): string | undefined {
  if (value === undefined || Math.abs(value) === Number.MAX_SAFE_INTEGER) return undefined;
  return `${words} ${value.toLocaleString("en")}${unit}.`;
}

function literal(value: unknown): string {
  return `\`${typeof value === "string" ? value : JSON.stringify(value)}\``;
}

/** Sentences, with values in backticks. */
export function notesOn(schema: Schema): string {
  const variants = variantsOf(schema);
  const values = variants.flatMap((variant) => variant.enum ?? variant.const ?? []);
  const keys = schema.propertyNames?.enum;
  const limits = variants.flatMap((variant) => [
    bound("At least", variant.minimum),
    bound("Above", variant.exclusiveMinimum),
    bound("At most", variant.maximum),
    variant.minLength !== 1 && bound("At least", variant.minLength, " characters"),
    bound("At most", variant.maxLength, " characters"),
    bound("At most", variant.maxItems, " items"),
  ]);
  const notes = [
    schema.description,
    values.length > 0 && `${values.length > 1 ? "One of" : "Always"} ${values.map(literal).join(", ")}.`,
    keys && `By ${keys.map(literal).join(", ")}.`,
    ...new Set(limits),
    schema.default !== undefined && `Default: ${literal(schema.default)}.`,
  ];
  return notes.filter(Boolean).join(" ");
}

/** The least that fits the schema, with each text's name in capitals standing in for it. */
export function exampleOf(schema: Schema, name: string): unknown {
  const [first = schema] = variantsOf(schema);
  if (first.enum) return first.enum[0];
  if (first.items) return [exampleOf(first.items, name)];
  if (first.type === "boolean") return true;
  if (first.type === "number" || first.type === "integer") return 1;
  if (first.type !== "object") return name.toUpperCase();
  const required = fieldsOf(first).filter(({ isRequired }) => isRequired);
  return Object.fromEntries(required.map((field) => [field.name, exampleOf(field.schema, field.name)]));
}
