import { z } from "zod";
import { isObject } from "../models/json.ts";
import { repeatsIn } from "../support/repeats.ts";

/** `dependsOn`, `depends-on` and `Depends On` are all `depends_on`. */
export function snakeCase(key: string): string {
  return key
    .trim()
    .replace(/(?<=[a-z])(?=[A-Z])|[\s-]+/g, "_")
    .toLowerCase();
}

/** A map with just these keys, however they are spelt. A key with no value counts as left out. */
export function keyed<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const keys = `The keys are ${Object.keys(shape).join(", ")}`;
  function tidied(value: unknown, context: z.RefinementCtx): unknown {
    if (!isObject(value)) return value;
    const typed = Object.keys(value);
    const strangers = typed.filter((key) => !Object.hasOwn(shape, snakeCase(key)));
    const twice = strangers.length === 0 && repeatsIn(typed.map(snakeCase))[0];
    if (strangers.length > 0) context.addIssue(`It has no key ${strangers.slice(0, 5).join(" or ")}. ${keys}`);
    if (twice) context.addIssue(`It has the key ${twice} twice. Keep one`);
    return Object.fromEntries(typed.map((key) => [snakeCase(key), value[key] ?? undefined]));
  }
  return z.preprocess(tidied, z.object(shape, { error: `It must be lines like key: value. ${keys}` }));
}

export const Text = z.string({
  error: ({ input }) =>
    input === undefined ? "is missing" : 'must be text. Put it in quotes if it holds ": " or starts with [ or {',
});

export function line(most: number): z.ZodString {
  return Text.trim().min(1, "is empty").max(most, `may have ${most} characters`);
}

/** A list, which may be written as its only entry. Only its first bad entry is reported, since a slip often repeats. */
export function listOf<Entry>(entry: z.ZodType<Entry>, most: number): z.ZodType<Entry[]> {
  const asList = (value: unknown): unknown[] => [value ?? []].flat().filter((item) => item !== null);
  function entriesOf(items: unknown[], context: z.RefinementCtx): Entry[] {
    const entries: Entry[] = [];
    for (const item of items) {
      const parsed = entry.safeParse(item);
      if (!parsed.success) {
        for (const { path, message } of parsed.error.issues)
          context.addIssue({ code: "custom", path: [entries.length, ...path], message });
        return z.NEVER;
      }
      entries.push(parsed.data);
    }
    return entries;
  }
  return z.preprocess(asList, z.array(z.unknown()).max(most, `may have ${most} entries`).transform(entriesOf));
}

/** A list of names, which may be written on one line with commas. */
export function namesOf(most: number): z.ZodType<string[]> {
  const split = (value: unknown): unknown =>
    typeof value === "string" ? value.split(",").filter((name) => name.trim()) : value;
  return z.preprocess(split, listOf(line(200), most));
}

export function choice<const Option extends string>(options: readonly Option[]): z.ZodType<Option> {
  return z.preprocess(
    (value) => (typeof value === "string" ? snakeCase(value) : value),
    z.enum(options, { error: `must be one of ${options.join(", ")}` }),
  );
}

const NUMBER = /^[+-]?(\d+(_\d{3})*(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** Files are read with every value as text, so `then` gets the number that the text spells. */
export function numeric(then: z.ZodType<number, number>): z.ZodType<number> {
  const error = "must be a plain number, with no unit or comma";
  return z
    .string({ error: ({ input }) => (input === undefined ? "is missing" : error) })
    .trim()
    .regex(NUMBER, error)
    .transform((text) => Number(text.replaceAll("_", "")))
    .pipe(then);
}

export function wholeNumber(least: number, most: number): z.ZodType<number> {
  const error = `must be a whole number from ${least} to ${most}`;
  return numeric(
    z.number({ error }).refine((value) => Number.isInteger(value) && value >= least && value <= most, error),
  );
}

/** Without the keys that were left out, so that a value is the same before and after the log has held it. */
export function compact<Value extends object>(value: Value): Value {
  for (const key in value) if (value[key] === undefined) delete value[key];
  return value;
}
