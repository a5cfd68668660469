import { printable } from "../terminal.ts";

const AGES = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["m", 60_000],
] as const;

/** On one line, so that a model's text can't pass for a row of ours. */
export function oneLine(text: string, most = 300): string {
  const letters = [...printable(text).replace(/\s+/g, " ").trim()];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : letters.join("");
}

/** The first lines of a text, set in under its heading. */
export function indented(text: string, most: number): string[] {
  const lines = text.trim() ? printable(text).trim().split("\n") : [];
  const rest = lines.length > most ? [`… ${lines.length - most} more`] : [];
  return [...lines.slice(0, most), ...rest].map((line) => `    ${line}`.trimEnd());
}

/** Columns of equal width. One that is empty in every row is left out. */
export function table(rows: string[][]): string[] {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const padded = (cell: string, column: number): string[] => (widths[column] ? [cell.padEnd(widths[column])] : []);
  return rows.map((row) => row.flatMap(padded).join("  ").trimEnd());
}

/** A row for each label that has a value. */
export function facts(values: Record<string, string | null | undefined | false>): string[] {
  return table(Object.entries(values).flatMap(([label, value]) => (value ? [[label, oneLine(value, 2000)]] : [])));
}

export function section(heading: string, lines: string[]): string[] {
  return lines.length > 0 ? ["", heading, ...lines] : [];
}

export function dollars(cost: number | null): string {
  if (cost === null) return "-";
  return cost > 0 && cost < 0.005 ? "<$0.01" : `$${cost.toFixed(2)}`;
}

export function spending({ tokensUsed, cost }: { tokensUsed: number; cost: number | null }): string {
  return `${tokensUsed.toLocaleString("en")} tokens${cost === null ? "" : `, ${dollars(cost)}`}`;
}

export function ageOf(time: number): string {
  const age = Math.max(0, Date.now() - time);
  const [unit, size] = AGES.find(([, least]) => age >= least) ?? ["s", 1000];
  return `${Math.floor(age / size)}${unit}`;
}

export function timeOfDay(time: number): string {
  return new Date(time).toTimeString().slice(0, 8);
}
