const MAX_COMMENT_CHARACTERS = 200;
const COMMENT = /^\s*(\/\/|\/\*|\{\/\*|\(\*|\*|#|<!--|--|;|%|"""|[[(]?(\.\.\.|…))/;
const OTHER_PART = /\b(rest|remainder|remaining|existing|previous|original|other|else|same)\b/i;
const AS_BEFORE = /\b(unchanged|same|before|as[ -]is|omitted|here|remains?|stays?|(of|the) (file|code))\b|\.\.\.|…/i;
const LEFT_OUT = /\b(unchanged|as before|for brevity|(existing|previous|remaining) code)\b/i;

function standsForCode(line: string): boolean {
  if (line.length > MAX_COMMENT_CHARACTERS || !COMMENT.test(line)) return false;
  return LEFT_OUT.test(line) || (OTHER_PART.test(line) && AS_BEFORE.test(line));
}

/** Finds a new comment such as "the rest is unchanged" in content that has lost most of a file's lines. */
export function findElision(before: string[], after: string[]): { comment: string; lost: number } | null {
  const existing = new Set(before);
  const comments = after.filter((line) => !existing.has(line) && standsForCode(line));
  const lost = before.length - (after.length - comments.length);
  const [comment] = comments;
  return comment && lost > before.length / 2 ? { comment: comment.trim(), lost } : null;
}
