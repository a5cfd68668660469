import { parseAmount } from "./format.ts";

/** A field's trimmed text, or nothing when it is blank or absent. */
export function textOf(form: FormData, name: string): string | undefined {
  const value = form.get(name);
  return (typeof value === "string" && value.trim()) || undefined;
}

export function linesOf(form: FormData, name: string): string[] | undefined {
  return textOf(form, name)
    ?.split("\n")
    .map((line) => line.trim())
    .filter((line) => line !== "");
}

/** The fields `budget_limit` and `max_cost`, after any prefix. Throws a sentence for the person when one is not an amount. */
export function limitsOf(form: FormData, prefix = ""): { budget_limit?: number; max_cost?: number } {
  const amountOf = (name: string, complaint: string): number | undefined => {
    const text = textOf(form, prefix + name);
    const amount = text === undefined ? undefined : parseAmount(text);
    if (amount === null) throw new Error(complaint);
    return amount;
  };
  const tokens = amountOf("budget_limit", "Write the token budget as a number above zero, such as 200000 or 200k.");
  return {
    budget_limit: tokens && Math.ceil(tokens),
    max_cost: amountOf("max_cost", "Write the budget in dollars as a number above zero, such as 2 or 0.50."),
  };
}
