/** Shorter values are local servers' placeholders, such as "ollama", and blanking those would damage real text. */
const SHORTEST_KEY = 12;
const BLANK = "[key removed]";

export function redactText(text: string, keys: readonly string[]): string {
  return keys.reduce((rest, key) => (key.length < SHORTEST_KEY ? rest : rest.replaceAll(key, BLANK)), text);
}

/** Blanks the keys in every string of a JSON value. */
export function redact<Value>(value: Value, keys: readonly string[]): Value {
  if (keys.length === 0) return value;
  const json = JSON.stringify(value);
  if (!keys.some((key) => json.includes(JSON.stringify(key).slice(1, -1)))) return value;
  return JSON.parse(json, (_name, field: unknown) => (typeof field === "string" ? redactText(field, keys) : field));
}
