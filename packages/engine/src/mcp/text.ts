import { stripVTControlCharacters } from "node:util";
import { shortened, withoutControls } from "../protocol/index.ts";

/** Without colours and control characters, and without the NUL and lone surrogates that providers refuse. */
export function plain(text: string): string {
  return withoutControls(stripVTControlCharacters(text));
}

export function clipped(text: string, characters: number): string {
  return plain(shortened(text, characters)).trim();
}
