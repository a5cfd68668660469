import { stripVTControlCharacters } from "node:util";
import { shortened } from "../protocol/index.ts";

/** Without colours and control characters, and without the NUL and lone surrogates that providers refuse. */
export function plain(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/(?![\n\t])\p{Cc}/gu, "")
    .toWellFormed();
}

export function clipped(text: string, characters: number): string {
  return plain(shortened(text, characters)).trim();
}
