import { type Options, stringify } from "csv-stringify/sync";

/** The BOM is what makes Excel read UTF-8, and nobody's text may run as a formula. */
export function toCsv(rows: object[], { isStart, columns }: { isStart: boolean } & Pick<Options, "columns">): string {
  return stringify(rows, {
    columns,
    header: isStart,
    bom: isStart,
    escape_formulas: true,
    record_delimiter: "windows",
    quoted_match: /[\r\n;]/,
  });
}
