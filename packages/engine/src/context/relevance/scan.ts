// A search library would index every word of every file to answer one question. This reads the bytes once, makes no
// string of them, and counts only the task's terms.
import { isDefinition } from "./definitions.ts";

/** The ids of terms, by `hashOf` their text or by `pairKey`. */
export interface Lookup {
  words: Map<number, number>;
  pairs: Map<number, number>;
  symbols: Map<number, number>;
  definitions: Map<number, number>;
}

/** How often each term was found, by its id. */
export type Counts = ReadonlyMap<number, number>;

/** Digits are class 4. */
const [OTHER, UNDERSCORE, LOWER, UPPER, WIDE] = [0, 1, 2, 3, 5];
const CLASSES = Uint8Array.from({ length: 256 }, (_, byte) => {
  const patterns = [/_/, /[a-z]/, /[A-Z]/, /\d/, /[^\0-\x7f]/];
  return patterns.findIndex((pattern) => pattern.test(String.fromCharCode(byte))) + 1;
});
const FILTER_MASK = 0xffff;
const NOTHING: Counts = new Map();

/** Blind to the case of ASCII letters, and small enough for V8 to keep it unboxed. */
function mix(hash: number, byte: number): number {
  return (Math.imul(hash, 16_777_619) + (byte | 0x20)) & 0x3fff_ffff;
}

export function hashOf(text: string): number {
  return Buffer.from(text).reduce(mix, 0);
}

export function pairKey(first: number, second: number): number {
  return first * 0x1000 + second;
}

function classAt(bytes: Buffer, place: number): number {
  return place < bytes.length ? (CLASSES[bytes[place] as number] as number) : OTHER;
}

/** Cuts `parseHTTPHeader2` into `parse`, `HTTP`, `Header` and `2`. */
function endOfPart(bytes: Buffer, start: number, kind: number): number {
  const rest = kind === UPPER && classAt(bytes, start + 1) === LOWER ? LOWER : kind;
  let end = start + 1;
  while (classAt(bytes, end) === rest) end++;
  return rest === UPPER && classAt(bytes, end) === LOWER ? end - 1 : end;
}

/** `read_file`, `readFile` and `READ_FILE` are one symbol, and each holds two words and a pair. */
export function createScan({ words, pairs, symbols, definitions }: Lookup): (bytes: Buffer) => Counts {
  // Nearly every word of a file is none of the task's, which this tells sooner than a Map.
  const filter = new Uint8Array(FILTER_MASK + 1);
  for (const known of [words, symbols, definitions]) for (const hash of known.keys()) filter[hash & FILTER_MASK] = 1;
  let counts: Map<number, number> | null = null;

  function count(id: number | undefined): void {
    if (id === undefined) return;
    counts ??= new Map();
    counts.set(id, (counts.get(id) ?? 0) + 1);
  }

  function take(): Counts {
    const found = counts ?? NOTHING;
    counts = null;
    return found;
  }

  return (bytes) => {
    let previous: number | undefined;
    for (let place = 0; place < bytes.length; ) {
      let kind = classAt(bytes, place);
      if (kind === OTHER) {
        place++;
        continue;
      }
      const start = place;
      const isWide = kind === WIDE;
      let whole = 0;
      for (; kind !== OTHER && (kind === WIDE) === isWide; kind = classAt(bytes, place)) {
        if (kind === UNDERSCORE) {
          place++;
          continue;
        }
        let part = 0;
        for (const end = endOfPart(bytes, place, kind); place < end; place++) {
          part = mix(part, bytes[place] as number);
          whole = mix(whole, bytes[place] as number);
        }
        const id = filter[part & FILTER_MASK] ? words.get(part) : undefined;
        if (id !== undefined) {
          count(id);
          if (previous !== undefined) count(pairs.get(pairKey(previous, id)));
        }
        previous = id;
      }
      if (!filter[whole & FILTER_MASK]) continue;
      count(symbols.get(whole));
      const definition = definitions.get(whole);
      if (definition !== undefined && !counts?.has(definition) && isDefinition(bytes, start, place)) count(definition);
    }
    return take();
  };
}
