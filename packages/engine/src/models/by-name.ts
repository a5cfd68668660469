import type { ModelRef } from "../protocol/index.ts";
import { traitsByName } from "./traits.ts";

/** For models that are newer than the price list. The first that matches counts. */
const FAMILY_WINDOWS: [RegExp, number][] = [
  [/^claude-(opus|sonnet|haiku|fable|mythos)-[5-9]/, 1_000_000],
  [/^claude-/, 200_000],
  [/^gpt-[6-9]/, 1_000_000],
  [/^gemini-([2-9]|(pro|flash|flash-lite)-latest)/, 1_000_000],
  [/^grok-[4-9]/, 256_000],
  [/^(mistral-(small|medium|large)|magistral|devstral|codestral)/, 128_000],
];

const OTHER_REASONERS =
  /^(gemini-(2\.5|[3-9])|grok-[4-9](?!.*non-reasoning)|magistral|gpt-oss|deepseek-r|qwq)|thinking/;

/** Without the maker's name that OpenRouter puts first. */
function bareName(id: string): string {
  return id.slice(id.lastIndexOf("/") + 1).toLowerCase();
}

export function windowByName({ provider, id }: ModelRef): number | null {
  // A local server gives a model whatever window it was started with.
  if (provider === "local") return null;
  return FAMILY_WINDOWS.find(([family]) => family.test(bareName(id)))?.[1] ?? null;
}

export function reasonsByName({ id }: ModelRef): boolean {
  const name = bareName(id);
  const asClaude = traitsByName("messages", name.replaceAll(".", "-"));
  return asClaude.thinks || traitsByName("chat", name).thinks || OTHER_REASONERS.test(name);
}

/** Vendors name their small models so, and open ones state their billions of parameters. */
export function isSmallByName({ id }: ModelRef): boolean {
  const name = bareName(id);
  const billions = Number(/(?:^|[-:_])(\d+(?:\.\d+)?)b\b/.exec(name)?.[1] ?? Number.POSITIVE_INFINITY);
  return billions < 20 || /\b(haiku|mini|nano|luna|lite|small|tiny|ministral)\b/.test(name);
}
