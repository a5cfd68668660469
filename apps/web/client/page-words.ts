const REWORDINGS: [apiWords: string, pageWords: string][] = [
  ["a higher budget_limit", "a higher budget"],
  ["a higher max_cost", "a higher budget"],
  ["max_cost can't", "A budget in dollars can't"],
  ["budget_limit, which counts tokens,", "a budget in tokens,"],
  ["budget_limit:", "The budget in tokens:"],
  ["max_cost:", "The budget in dollars:"],
  ["with `uncommitted` to include it", "with “Include uncommitted work” ticked to bring it along"],
];

/** The engine's messages name the API's fields, which the page knows by their labels. */
export function inPageWords(message: string): string {
  return REWORDINGS.reduce((text, [apiWords, pageWords]) => text.replace(apiWords, pageWords), message);
}

export function errorInPageWords(error: { message: string } | null): { message: string } | null {
  return error && { message: inPageWords(error.message) };
}
