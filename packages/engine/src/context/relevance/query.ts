import { hashOf, type Lookup, pairKey } from "./scan.ts";
import { formsOf, isCommon, stemOf } from "./words.ts";

const MOST_WORDS = 200;
const MOST_PAIRS = 200;
const MOST_NAMES = 300;
const LONGEST_NAME = 100;

/** Both must cut text where `scan` does. */
const IDENTIFIER = /\w+|[^\0-\x7f]+/g;
const PART = /[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\0-\x7f]+/g;

/** A word in any form; two words in a row; a whole identifier of several words; a place that defines an identifier. */
type TermKind = "word" | "pair" | "symbol" | "definition";

export interface Term {
  kind: TermKind;
  /** How often the task has it. */
  repeats: number;
  /** The first line says what a task is about, and the rest explains. */
  isInTitle: boolean;
}

export interface Query extends Lookup {
  terms: Term[];
}

/** What to look for in files. A long task counts up to the limits, from its start. */
export function parseQuery(task: string): Query {
  const text = task.trim();
  const titleEnd = `${text}\n`.indexOf("\n");
  const query: Query = { terms: [], words: new Map(), pairs: new Map(), symbols: new Map(), definitions: new Map() };
  const stems = new Map<string, number>();
  let isInTitle = true;

  function add<Key>(kind: TermKind, known: Map<Key, number>, key: Key, most: number): number | undefined {
    if (!known.has(key) && known.size < most) known.set(key, query.terms.push({ kind, repeats: 0, isInTitle }) - 1);
    const id = known.get(key);
    const term = query.terms[id ?? -1];
    if (term) term.repeats++;
    return id;
  }

  let previous: number | undefined;
  for (const { 0: identifier, index } of text.matchAll(IDENTIFIER)) {
    if (identifier.length > LONGEST_NAME) continue;
    isInTitle = index < titleEnd;
    const parts = identifier.match(PART) ?? [];
    for (const part of parts) {
      const word = part.replace(/[A-Z]+/, (capitals) => capitals.toLowerCase());
      if (isCommon(word)) continue;
      const stem = stemOf(word);
      const isNew = !stems.has(stem);
      const id = add("word", stems, stem, MOST_WORDS);
      if (id !== undefined) {
        for (const hash of isNew ? formsOf(stem).map(hashOf) : [])
          if (!query.words.has(hash)) query.words.set(hash, id);
        query.words.set(hashOf(word), id);
        if (previous !== undefined && previous !== id) add("pair", query.pairs, pairKey(previous, id), MOST_PAIRS);
      }
      previous = id;
    }
    const name = parts.join("");
    if (isCommon(name.toLowerCase())) continue;
    if (parts.length > 1) add("symbol", query.symbols, hashOf(name), MOST_NAMES);
    add("definition", query.definitions, hashOf(name), MOST_NAMES);
  }
  return query;
}
