import { z } from "zod";
import { isObject } from "../models/json.ts";
import { parseModel } from "../models/providers.ts";
import { ModelClass, messageOf, Routing, RoutingPolicy } from "../protocol/index.ts";

const LISTS = [...ModelClass.options, "fallbacks"] as const;

export function classNamed(text: string): ModelClass | undefined {
  return ModelClass.safeParse(text.toLowerCase()).data;
}

/** Each name that stands for one model, and where it is. */
export function namedModels(routing: Routing): { name: string; path: string[] }[] {
  return [
    ...LISTS.flatMap((list) => (routing[list] ?? []).map((name) => ({ name, path: [list] }))),
    ...Object.entries(routing.agents ?? {}).flatMap(([agent, name]) =>
      classNamed(name) ? [] : { name, path: ["agents", agent] },
    ),
  ];
}

function asList(value: unknown): unknown {
  if (value === null || (typeof value === "string" && /^(none)?$/i.test(value.trim()))) return [];
  return typeof value === "string" ? value.split(",") : value;
}

function withLowerKeys(value: unknown, tidy: (key: string, field: unknown) => unknown): unknown {
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map(([key, field]) => [key.toLowerCase(), tidy(key.toLowerCase(), field)]);
  return Object.fromEntries(entries.filter(([, field]) => field !== null));
}

/** People write a policy alone, one model in place of a list, empty keys and capitals. */
function tidied(value: unknown): unknown {
  return withLowerKeys(typeof value === "string" ? { policy: value } : value, (key, field) => {
    if (key === "policy") return typeof field === "string" ? field.trim().toLowerCase() : field;
    if (key === "agents") return withLowerKeys(field, (_agent, wish) => wish);
    return key === "fallbacks" || field !== null ? asList(field) : null;
  });
}

const KEYS = `The keys are ${Object.keys(Routing.shape).join(", ")}`;

/** The `models` key of a repository's settings, and the operator's PROOFLOOP_ROUTING. */
export const ModelSettings = z.preprocess(
  tidied,
  z
    .strictObject(Routing.shape, {
      error: (issue) =>
        issue.code === "unrecognized_keys"
          ? `has no key ${issue.keys.join(" or ")}. ${KEYS}`
          : `must be one of the policies ${RoutingPolicy.options.join(", ")}, or keys with values. ${KEYS}`,
    })
    .superRefine((routing, context) => {
      for (const { name, path } of namedModels(routing)) {
        try {
          parseModel(name);
        } catch (error) {
          const classes = path[0] === "agents" ? ` The classes are ${ModelClass.options.join(", ")}.` : "";
          context.addIssue({ code: "custom", path, message: messageOf(error) + classes });
        }
      }
    }),
);
