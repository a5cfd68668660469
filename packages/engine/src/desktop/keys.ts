import { DesktopFault } from "./fault.ts";

const UNICODE = 0x1000000;
const MOST_CHORDS = 100;

/** X's keysyms, each under the names that models use for it. The first is the one that they are told. */
const MODIFIERS = { "ctrl control": 0xffe3, shift: 0xffe1, "alt option": 0xffe9, "super meta cmd win": 0xffeb };
const SPECIAL = {
  "enter return": 0xff0d,
  tab: 0xff09,
  "escape esc": 0xff1b,
  backspace: 0xff08,
  "delete del": 0xffff,
  insert: 0xff63,
  space: 0x20,
  plus: 0x2b,
  "left arrowleft": 0xff51,
  "up arrowup": 0xff52,
  "right arrowright": 0xff53,
  "down arrowdown": 0xff54,
  home: 0xff50,
  end: 0xff57,
  "pageup page_up": 0xff55,
  "pagedown page_down": 0xff56,
  ...Object.fromEntries(Array.from({ length: 12 }, (_, place) => [`f${place + 1}`, 0xffbe + place])),
};

function byName(keys: Record<string, number>): Map<string, number> {
  return new Map(Object.entries(keys).flatMap(([names, keysym]) => names.split(" ").map((name) => [name, keysym])));
}
const [modifiers, special] = [byName(MODIFIERS), byName({ ...SPECIAL, ...MODIFIERS })];

/** Keysyms that go down in this order, and come up in the other. */
export type Chord = number[];

function keysymOf(character: string): number {
  const point = character.codePointAt(0) ?? 0;
  return point > 0xff ? UNICODE + point : point;
}

/** Whether the desktop's keyboard has a key for it as it is. */
export function isOnKeyboard(keysym: number): boolean {
  return keysym < 0x7f || (keysym > 0xff && keysym < UNICODE);
}

export function chordsOfText(text: string): Chord[] {
  const named = new Map([
    ["\n", SPECIAL["enter return"]],
    ["\t", SPECIAL.tab],
  ]);
  return [...text.replace(/\r\n?/g, "\n")].map((character) => [named.get(character) ?? keysymOf(character)]);
}

function chordOf(typed: string): Chord {
  const names = typed.split(/\+(?=.)/);
  const last = names.pop() ?? "";
  const held = names.map((name) => modifiers.get(name.toLowerCase()));
  // In ctrl+C the capital is only how people write it. With shift, the key gives a capital anyway.
  const letter = held.includes(MODIFIERS.shift) ? last.toUpperCase() : held.length > 0 ? last.toLowerCase() : last;
  const key = /^[^\p{Cc}\p{Cs}]$/u.test(last) ? keysymOf(letter) : special.get(last.toLowerCase());
  if (key !== undefined && held.every((keysym) => keysym !== undefined)) return [...held, key];
  const firstOf = (keys: object): string =>
    Object.keys(keys)
      .map((each) => each.split(" ")[0])
      .join(", ");
  throw new DesktopFault(
    `${JSON.stringify(typed.slice(0, 40))} is no key, so nothing was typed. Give one character or one of ${firstOf(SPECIAL)}, after any of ${firstOf(MODIFIERS)} and a plus. Words go in text.`,
  );
}

/** From words such as `ctrl+o Enter`. */
export function chordsOfKeys(keys: string): Chord[] {
  const words = keys.replace(/(?<=\b(?:ctrl|control|shift|alt))\s*\+\s*/gi, "+").match(/\S+/g) ?? [];
  if (words.length > MOST_CHORDS) throw new DesktopFault(`One call may press ${MOST_CHORDS} keys. Use several.`);
  return words.map(chordOf);
}
