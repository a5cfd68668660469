import type { KeyboardEvent as ReactKeyboardEvent } from "react";
import { capitalize } from "./format.ts";

/** Safari ends a composition before the Enter that confirms it, and marks that key with this code alone. */
const COMPOSITION_KEY_CODE = 229;

/** While an input method is composing, the keys are its own. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === COMPOSITION_KEY_CODE;
}

export function isEnter({ key, nativeEvent }: ReactKeyboardEvent): boolean {
  return key === "Enter" && !isComposing(nativeEvent);
}

export function isEscape({ key, nativeEvent }: ReactKeyboardEvent): boolean {
  return key === "Escape" && !isComposing(nativeEvent);
}

function isApple(): boolean {
  return /Mac|iPhone|iPad/.test(navigator.userAgent);
}

function parse(keys: string): { key: string; ctrl: boolean; meta: boolean; alt: boolean; shift: boolean } {
  const parts = keys.split(/\+(?=.)/);
  const key = parts.pop() ?? "";
  const has = (name: string): boolean => parts.includes(name);
  return {
    key: key.toLowerCase(),
    ctrl: has("ctrl") || (has("mod") && !isApple()),
    meta: has("mod") && isApple(),
    alt: has("alt"),
    shift: has("shift") || /^[A-Z]$/.test(key),
  };
}

export function isPress(keys: string, event: KeyboardEvent): boolean {
  // A browser that fills in a form sends events with no key.
  if (!event.key || event.isComposing) return false;
  const { key, ctrl, meta, alt, shift } = parse(keys);
  const isSymbol = /^[^a-z]$/.test(key);
  // Which of Shift, Option and AltGr it takes to type a symbol depends on the layout.
  if (isSymbol && !ctrl && !meta && !alt && !shift) {
    return event.key === key && !event.metaKey && (!event.ctrlKey || event.getModifierState("AltGraph"));
  }
  // On a layout without Latin letters, and under Option, a letter is known by its place.
  const pressed = /^[ -~]+$/.test(event.key) ? event.key : event.code.replace(/^Key/, "");
  const hasModifiers = event.ctrlKey === ctrl && event.metaKey === meta && event.altKey === alt;
  return pressed.toLowerCase() === key && hasModifiers && event.shiftKey === shift;
}

const TEXT_BOX =
  "input:not([type=checkbox], [type=radio]), textarea, select, [contenteditable], [role=textbox], [role=menu], [role=listbox]";
/** The elements that take the keys for Monaco and xterm, as each marks them when it accepts no text. */
const READ_ONLY =
  ":is(.native-edit-context, .inputarea):is([aria-autocomplete=none], [readonly]), .xterm-helper-textarea[readonly]";

/** Whether a command's keys act where the focus is. When `muted`, they do nothing, and nor does the browser. */
export function commandReach(keys: string, { target }: KeyboardEvent): "acts" | "muted" | "none" {
  if (!(target instanceof Element)) return "acts";
  const { key, ctrl, meta, alt, shift } = parse(keys);
  const isChord = ctrl || meta || alt || /^f\d+$/.test(key);
  if (target.closest("[role$=dialog]")) return ctrl || meta ? "muted" : "none";
  if (target.matches(READ_ONLY)) return "acts";
  if (target.closest(".xterm, [data-takes-keys]")) return meta || (ctrl && (shift || key === "`")) ? "acts" : "none";
  return isChord || !target.closest(TEXT_BOX) ? "acts" : "none";
}

const KEY_NAMES: Record<string, string> = {
  arrowup: "↑",
  arrowdown: "↓",
  arrowleft: "←",
  arrowright: "→",
  escape: "Esc",
};

/** What is printed on each of the keys. */
export function keyCaps(keys: string): string[] {
  const { key, ctrl, meta, alt, shift } = parse(keys);
  const caps = [meta && "⌘", ctrl && "Ctrl", alt && (isApple() ? "⌥" : "Alt"), shift && "Shift"];
  return [...caps.filter((cap) => cap !== false), KEY_NAMES[key] ?? capitalize(key)];
}
