const TITLE_CHARACTERS = 72;
/** No more of a line is looked at, which bounds the work of every pattern here. */
const LINE_CHARACTERS = 600;

const FRONT_MATTER = /^(---|\+\+\+)[ \t]*\r?\n(?=[\w-]+ *[:=])[\s\S]*?\n\1[ \t]*(?:\r?\n|$)/;
const FENCE = /^(`{3,}(?!.*`)|~{3,})/;
const BLOCK_MARKS = /^(?:(?:#{1,6}|[-*+]|\d{1,3}[.)]|\[[ xX]\]) |> ?)+/;
/** Only at the edges of words, so that a glob or a product keeps its stars. */
const EMPHASIS = /(?<=^|[ (])(\*{1,3}|~~)(?=[\p{L}\p{N}`])([^*~]*[^*~ /])\1(?=$|[ ).,:;!?])/gu;
const LINK = /(?<![\w\]])\[([^\]]+)\]\([^ )]+\)/g;
const IMAGE = /!\[[^\]]*\]\([^)]*\)/g;

const LABELS =
  "bug|bug report|task|issue|problem|feature|feature request|request|todo|to do|goal|objective|summary|title|description|overview|context|background|details|instructions?|requirements?|spec|specification|question|untitled|new task|describe the bug|what happened|steps to reproduce|(?:expected|actual|current) behaviou?r";
const BARE_LABEL = new RegExp(`^[^\\p{L}\\p{N}]*(?:the )?(?:${LABELS})[^\\p{L}\\p{N}]*$`, "iu");
const LEADING_LABEL = /^(?:task|title|summary|description|goal|request): /i;
const GREETING =
  /^(?:hi|hello|hey|greetings|good (?:morning|afternoon|evening))(?: (?:there|all|team|everyone|folks|claude|agent|proofloop))?(?:[,!.:]+(?: |$)| [-–—] |$)/i;
const PLEASANTRY = /^(?:thanks|thank you|please|how are you|(?:i )?hope (?:you|this|all)\b.{0,30}\bwell)\W*$/i;
const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|etc|vs|cf))[.!?](?= \P{Ll})|[。！？]/u;

function tidy(line: string): string {
  return line
    .trimStart()
    .slice(0, LINE_CHARACTERS)
    .replace(/[\s\p{Cc}\p{Cs}]+/gu, " ")
    .trim();
}

/** The lines that are neither code nor a comment. Lazily, since a task may be long and its title is near the top. */
function* proseLines(text: string): Generator<string> {
  let closer: string | undefined;
  for (const [raw] of text.matchAll(/[^\r\n]+/g)) {
    const line = tidy(raw);
    if (closer === "-->" || (!closer && line.startsWith("<!--"))) {
      const end = raw.indexOf("-->");
      closer = end < 0 ? "-->" : undefined;
      if (end >= 0) yield tidy(raw.slice(end + 3));
    } else if (closer) {
      if (line.startsWith(closer)) closer = undefined;
    } else {
      closer = FENCE.exec(line)?.[0];
      if (!closer) yield line;
    }
  }
}

function withoutMarks(line: string): string {
  const text = line.replace(BLOCK_MARKS, "").replace(/ #+$/, "");
  return tidy(text.replace(IMAGE, "").replace(LINK, "$1").replace(EMPHASIS, "$2"));
}

const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

function firstStatement(lines: Iterable<string>): string | undefined {
  for (const line of lines) {
    const text = withoutMarks(line).replace(GREETING, "").replace(LEADING_LABEL, "");
    if (hasWords(text) && !BARE_LABEL.test(text) && !PLEASANTRY.test(text)) return text;
  }
  return undefined;
}

/** A line that fits stays whole. Of a longer one, the first sentence is kept, and cut at a word if it must be. */
function shorten(line: string): string {
  if ([...line].length <= TITLE_CHARACTERS) return line;
  const end = line.search(SENTENCE_END);
  const characters = [...(end >= TITLE_CHARACTERS / 6 ? line.slice(0, end + 1) : line)];
  if (characters.length <= TITLE_CHARACTERS) return characters.join("");
  const space = characters.lastIndexOf(" ", TITLE_CHARACTERS - 1);
  const kept = characters.slice(0, space >= TITLE_CHARACTERS / 2 ? space : TITLE_CHARACTERS - 1);
  return `${kept.join("").replace(/[ ,;:]+$/, "")}…`;
}

/** For a command, whose marks are not Markdown's. */
export function oneLine(text: string): string {
  return shorten(tidy(text));
}

/** For a text with no prose: its first line of code, else whatever can be seen of it, else its characters' numbers. */
function lastResort(text: string): string {
  const lines = text.split(/[\r\n]+/).map(tidy);
  const visible = lines.find((line) => /[\p{L}\p{N}\p{P}\p{S}]/u.test(line));
  const numbers = [...text.slice(0, TITLE_CHARACTERS)].map((character) => character.codePointAt(0) ?? 0);
  return (
    firstStatement(lines.filter((line) => !FENCE.test(line))) ??
    (visible && withoutMarks(visible) ? withoutMarks(visible) : visible) ??
    numbers.map((number) => `U+${number.toString(16).toUpperCase().padStart(4, "0")}`).join(" ")
  );
}

/** The first thing that a task's text really says, short enough for a commit's subject. */
export function titleOf(task: string): string {
  const text = task.trim();
  return shorten(firstStatement(proseLines(text.replace(FRONT_MATTER, ""))) ?? lastResort(text || task));
}
