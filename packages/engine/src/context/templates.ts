import { Liquid } from "liquidjs";

// `templates` is an empty file system, so that no template can include a file of the server.
const liquid = new Liquid({ strictVariables: true, strictFilters: true, lenientIf: true, templates: {} });

export type Template = (values: Record<string, unknown>) => string;

/** Values are only ever printed: text in them is never read as a template. */
export function compileTemplate(source: string): Template {
  const parsed = liquid.parse(source);
  return (values) => String(liquid.renderSync(parsed, values)).trimEnd();
}
