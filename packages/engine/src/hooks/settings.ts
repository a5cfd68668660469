import { z } from "zod";
import { HookPoint, type RepositoryHook } from "../protocol/index.ts";
import { listOf, MOST_HOOKS, POINTS, termsOf, writtenHook } from "./terms.ts";

const NAME_CHARACTERS = 60;
const NOT_A_COMMAND = 'must be a command. Put it in quotes if it holds ": " or starts with [ or {';

const Written = writtenHook({
  run: z
    .string({ error: NOT_A_COMMAND })
    .trim()
    .min(1, NOT_A_COMMAND)
    .refine((run) => !run.includes("\0"), "can't hold a NUL character"),
});

function hooksOn(on: HookPoint): z.ZodType<RepositoryHook[] | undefined> {
  const Hook = z
    .preprocess((value) => (typeof value === "string" ? { run: value } : value), Written)
    .transform(({ run, ...written }, check) => ({
      // After a call that only deletes, a formatter would get no file, and so format them all.
      ...(on === "file:modified" && /\$\{?[@*]/.test(run) && { paths: ["*"] }),
      ...termsOf(written, { on, name: run.replace(/\s+/g, " ").slice(0, NAME_CHARACTERS) }, check),
      // Otherwise only the last line of a block could fail it.
      command: run.includes("\n") ? `set -e\n${run}` : run,
    }));
  return listOf(Hook, MOST_HOOKS).optional();
}

/** The `hooks` key of a repository's settings. */
export const HookSettings = z
  .strictObject(Object.fromEntries(HookPoint.options.map((on) => [on, hooksOn(on)])), {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? `there is no point ${issue.keys.join(" or ")}. ${POINTS}, in lower case`
        : `must be lines like "file:modified: COMMAND". ${POINTS}`,
  })
  .transform((byPoint) => Object.values(byPoint).flatMap((hooks) => hooks ?? []))
  .refine((hooks) => hooks.length <= MOST_HOOKS, `may hold ${MOST_HOOKS} hooks at most`);
