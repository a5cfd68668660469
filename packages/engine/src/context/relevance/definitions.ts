const REACH = 60;
const [SPACE, TAB, NEWLINE, STAR, PARENTHESIS] = Buffer.from(" \t\n*(");

/** What leads up to a name that is being defined, from the start of its line. */
const DECLARES = new RegExp(
  "^(?:[ \\t]*(?:[a-z()]+ ){0,3}(?:def|class|function|fn|func|fun|struct|enum|interface|trait|type|module|#define) " +
    "|func \\([^)]*\\) |(?:export |pub )?(?:const|let|var|static) )$",
);
/** C, Java and JavaScript have no word for it: only types come before the name, and a body or a line break after it. */
const TYPES = /^(?![ \t]*(?:return|new|await|else|throw|if|for|while|match|switch)\b)[ \t]*(?:\w[\w<>[\],:* ]*[ *])?$/;
const OPENS_BODY = /^\((?:(?!=>|function)[^;"'])*\{\r?$/;
const ENDS_OPEN = /^\([^;]*$/;

/** Whether the identifier between these offsets looks as if it is defined there. A guess that needs no parser. */
export function isDefinition(bytes: Buffer, start: number, end: number): boolean {
  // All that there is, as in a file's name.
  if (end - start === bytes.length) return true;
  const last = bytes[start - 1] ?? NEWLINE;
  if (last !== SPACE && last !== TAB && last !== NEWLINE && last !== STAR) return false;
  let lineStart = start;
  for (; lineStart > 0 && bytes[lineStart - 1] !== NEWLINE; lineStart--) if (start - lineStart > REACH) return false;
  const before = bytes.toString("latin1", lineStart, start);
  if (DECLARES.test(before)) return true;
  if (bytes[end] !== PARENTHESIS || !TYPES.test(before)) return false;
  const [after = ""] = bytes.toString("latin1", end, end + 3 * REACH).split("\n", 1);
  return OPENS_BODY.test(after) || (/^\w|\b(?:public|private|protected) /.test(before) && ENDS_OPEN.test(after));
}
