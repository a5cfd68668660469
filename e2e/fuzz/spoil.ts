import fc from "fast-check";

/** What has a meaning in one of the formats, or in a JavaScript object or replacement. */
const MARKS = [
  ..."\n\t\r\0 \"'`\\/*#-:=,.;!?&|<>@$%_+~()[]{}0a\u00A0\u2028\uFEFF\uD800😀",
  ...["\r\n", "- ", "? ", "> ", "a:", "a.", "**", "${", "$(", "$&", "<<", "<!--", "-->", "```", "---", "/*", "\x1B["],
  ...["__proto__", "constructor", "null", "1e999", "-1", "&a ", "*a", "!!set ", "!!binary ", '{"a":', "{a,b}"],
];

const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}" };

function closersOf(piece: string): string {
  return [...piece].reduceRight((closers, character) => closers + (CLOSERS[character] ?? ""), "");
}

function piecesOf(sample: string): fc.Arbitrary<string> {
  const own = fc
    .tuple(fc.nat(sample.length - 1), fc.integer({ min: 1, max: 30 }))
    .map(([at, length]) => sample.slice(at, at + length));
  const marks = fc.array(fc.constantFrom(...MARKS), { minLength: 1, maxLength: 2 }).map((some) => some.join(""));
  return fc.oneof({ arbitrary: marks, weight: 3 }, own);
}

/** The sample with a few slips in it. */
export function slipped(sample: string): fc.Arbitrary<string> {
  const slip = fc.tuple(fc.nat(sample.length), fc.nat(12), fc.option(piecesOf(sample), { nil: "" }));
  return fc
    .array(slip, { minLength: 1, maxLength: 4 })
    .map((slips) => slips.reduce((text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut), sample));
}

/** The sample with one piece repeated, which nests it, overflows a stack or makes a pattern backtrack. */
export interface Swelling {
  before: string;
  piece: string;
  /** Repeated as often, after all the pieces. */
  closer: string;
  after: string;
}

export function swellings(sample: string): fc.Arbitrary<Swelling> {
  const choices = { at: fc.nat(sample.length), cut: fc.nat(12), piece: piecesOf(sample), isClosed: fc.boolean() };
  return fc.noBias(fc.record(choices)).map(({ at, cut, piece, isClosed }) => ({
    before: sample.slice(0, at),
    piece,
    closer: isClosed ? closersOf(piece) : "",
    after: sample.slice(at + cut),
  }));
}

export function swell({ before, piece, closer, after }: Swelling, characters: number): string {
  const times = Math.ceil(characters / (piece + closer).length);
  return before + piece.repeat(times) + closer.repeat(times) + after;
}
