const LEAST_CHARACTERS = 1500;
const FENCE = /^ {0,3}(`{3,}|~{3,})(.*)/;
/** After a blank line, these can only start a new block at the top level. */
const NEW_BLOCK = /^(?:[\p{L}#`]|\*\*)/u;

/**
 * Cuts a long text between its blocks, so that a reply which grows is parsed again only at its end. A cut depends only
 * on the text before it and the line after, so it never moves.
 */
export function markdownPieces(text: string): string[] {
  if (text.length <= LEAST_CHARACTERS) return [text];
  const pieces: string[] = [];
  let [piece, fence] = ["", ""];
  for (const line of text.split(/(?<=\n)/)) {
    if (!fence && piece.length > LEAST_CHARACTERS && piece.endsWith("\n\n") && NEW_BLOCK.test(line)) {
      pieces.push(piece);
      piece = "";
    }
    piece += line;
    const [, marks, rest] = FENCE.exec(line) ?? [];
    if (marks && !fence) fence = marks;
    else if (marks?.startsWith(fence) && rest?.trim() === "") fence = "";
  }
  return [...pieces, piece];
}
