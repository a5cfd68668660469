/** Shorter values are local servers' placeholders, such as "ollama", and blanking those would damage real text. */
const SHORTEST_KEY = 12;
const BLANK = "[key removed]";

export function redactText(text: string, keys: readonly string[]): string {
  return keys.reduce((rest, key) => (key.length < SHORTEST_KEY ? rest : rest.replaceAll(key, BLANK)), text);
}

/** A file's bytes are stored and delivered as they are, so a key can't be blanked there. One that it had is no news. */
export async function gainsKey(
  bytes: Buffer,
  keys: readonly string[],
  had: () => Promise<Buffer | null>,
): Promise<boolean> {
  const held = keys.filter((key) => key.length >= SHORTEST_KEY && bytes.includes(key));
  const before = held.length > 0 ? await had() : null;
  return held.some((key) => !before?.includes(key));
}

/** Blanks the keys in every string of a JSON value. */
export function redact<Value>(value: Value, keys: readonly string[]): Value {
  if (keys.length === 0) return value;
  const json = JSON.stringify(value);
  if (!keys.some((key) => json.includes(JSON.stringify(key).slice(1, -1)))) return value;
  return JSON.parse(json, (_name, field: unknown) => (typeof field === "string" ? redactText(field, keys) : field));
}
