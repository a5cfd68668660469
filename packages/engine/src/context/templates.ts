import { Liquid } from "liquidjs";
import { LRUCache } from "lru-cache";

export type Template = (values: Record<string, unknown>) => string;
type Partials = Record<string, string>;

/** `templates` stands in for the file system, so that no template can include a file of the server. */
function liquidWith(partials: Partials): Liquid {
  return new Liquid({ strictVariables: true, strictFilters: true, lenientIf: true, templates: partials });
}

/** Values are only ever printed: text in them is never read as a template. */
export function compileTemplate(source: string, partials: Partials = {}): Template {
  const liquid = liquidWith(partials);
  const parsed = liquid.parse(source);
  return (values) => String(liquid.renderSync(parsed, values)).trimEnd();
}

/** Every visit asks, and nearly all about the same few templates. */
const usedValues = new LRUCache<string, string[]>({ max: 100 });

/** The names of the values that a template uses, and its partials if given. Throws when one of them is not valid. */
export function valuesUsedBy(source: string, partials?: Partials): string[] {
  const key = JSON.stringify([source, partials]);
  const used = usedValues.get(key) ?? liquidWith(partials ?? {}).globalVariablesSync(source, { partials: !!partials });
  usedValues.set(key, used);
  return used;
}
