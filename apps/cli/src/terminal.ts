/** Text from models and from code under test must not drive the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, "");
}

/** JSON escapes only the first 32 control characters, and terminals obey others too. */
export function printableJson(value: unknown): string {
  const escaped = (mark: string): string => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value, null, 2).replace(/[\x7f-\x9f\p{Bidi_Control}]/gu, escaped);
}

export function canRedraw(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY && process.env.TERM !== "dumb";
}

/** A pipe takes large output in pieces, and the process may exit as soon as a command returns. */
export function print(output: string | Buffer): Promise<unknown> {
  return new Promise((written) => process.stdout.write(typeof output === "string" ? `${output}\n` : output, written));
}
