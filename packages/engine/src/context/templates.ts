import { Liquid } from "liquidjs";

export type Template = (values: Record<string, unknown>) => string;

/** Values are only ever printed: text in them is never read as a template. */
export function compileTemplate(source: string, partials: Record<string, string> = {}): Template {
  // `templates` stands in for the file system, so that no template can include a file of the server.
  const liquid = new Liquid({ strictVariables: true, strictFilters: true, lenientIf: true, templates: partials });
  const parsed = liquid.parse(source);
  return (values) => String(liquid.renderSync(parsed, values)).trimEnd();
}
