import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { isTooDeep, MAX_DEPTH, parseInput } from "../protocol/index.ts";
import type { HookCall, HookData } from "./hook.ts";

export const MOST_ANSWER_BYTES = 4 * 1024 * 1024;

const Words = z.string({ error: "must be a message" }).trim().min(1, "must be a message").optional();
const Answer = z
  .strictObject(
    { data: z.record(z.string(), z.unknown()).optional(), abort: Words, refuse: Words },
    { error: 'Give nothing to go on, or one of {"data": {…}}, {"abort": "why"} and {"refuse": "why"}' },
  )
  .nullish();

export type Decision = { changes: HookData } | { outcome: "aborted" | "refused"; message: string };

/** `changeable` has the fields of the data that a hook may change. Throws when the answer can't be followed. */
export function readAnswer(answer: unknown, { point, data }: HookCall, changeable: z.ZodRawShape): Decision {
  if (isTooDeep(answer, MAX_DEPTH)) throw new Error(`Its answer is nested over ${MAX_DEPTH} deep. Flatten it.`);
  const { abort, refuse, data: given = {} } = parseInput(Answer, answer, "Its answer") ?? {};
  if (abort) return { outcome: "aborted", message: abort };
  if (refuse && point !== "step:before") throw new Error("Only a step:before hook can refuse. Use abort.");
  if (refuse) return { outcome: "refused", message: refuse };

  // A hook may well hand back all that it got, with one field changed.
  const differing = Object.entries(given).filter(([field, value]) => !isDeepStrictEqual(value, data[field]));
  const fields = Object.keys(changeable);
  const [fixed] = differing.find(([field]) => !fields.includes(field)) ?? [];
  if (fixed !== undefined) {
    const allowed = fields.length > 0 ? `only ${fields.join(" and ")}` : "nothing";
    throw new Error(`It tried to change ${fixed}, but here a hook can change ${allowed}.`);
  }
  return { changes: parseInput(z.object(changeable).partial(), Object.fromEntries(differing), "Its data") };
}
