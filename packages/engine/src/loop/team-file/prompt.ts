import { posix } from "node:path";
import { authoredText, Unreadable } from "../../context/authored/text.ts";
import { MAX_PROMPT_CHARACTERS } from "../../protocol/index.ts";
import { quoted } from "../did-you-mean.ts";

export const LOOP_FOLDER = ".claude-looper";

/** Takes a path inside `.claude-looper`, and gives null for what is no file. */
export type FolderReader = (path: string) => Promise<Buffer | null>;

/** The text of an agent's template. Throws `Unreadable`. */
export async function readPrompt(read: FolderReader, agent: string, typed: string): Promise<string> {
  const normal = posix.normalize(typed.replaceAll("\\", "/"));
  const path = normal.startsWith(`${LOOP_FOLDER}/`) ? normal.slice(LOOP_FOLDER.length + 1) : normal;
  if (posix.isAbsolute(path) || path.split("/")[0] === "..") {
    throw new Unreadable(null, `${quoted(typed)} is outside ${LOOP_FOLDER}. Move the file into that folder.`);
  }
  const bytes = await read(path);
  if (!bytes) {
    const likely = [`prompts/${path}`, `${path}.md`, `prompts/${path}.md`, `prompts/${agent}.md`];
    const found = await Promise.all(likely.map(read));
    const meant = likely.find((_, place) => found[place]);
    const fix = meant
      ? `Did you mean ${quoted(meant)}?`
      : "A prompt is a template file: write it, or remove this line.";
    throw new Unreadable(null, `There is no file ${quoted(path)} in ${LOOP_FOLDER}. ${fix}`);
  }
  const text = authoredText(bytes).replaceAll("\r\n", "\n");
  if (text.length <= MAX_PROMPT_CHARACTERS) return text;
  throw new Unreadable(null, `${quoted(path)} is over ${MAX_PROMPT_CHARACTERS} characters. Shorten it.`);
}
