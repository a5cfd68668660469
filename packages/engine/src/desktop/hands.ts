import { setTimeout as sleep } from "node:timers/promises";
import type { ToolInput } from "../protocol/index.ts";
import { ON_DISPLAY } from "./display.ts";
import { DesktopFault } from "./fault.ts";
import type { Desktop } from "./index.ts";
import { type Chord, isOnKeyboard } from "./keys.ts";
import { printOf } from "./pictures.ts";
import type { Vnc } from "./vnc.ts";

/** At most 200 keys a second. */
const KEY_MS = 5;
const CLICK_MS = 20;
const BUTTONS = { left: 1, right: 4, up: 8, down: 16 };
const DRAG_STEPS = 8;
const SETTLING = { pauseMs: 150, mostLooks: 10 };
/** Xvnc puts a character that has no key on a spare one, has few of those, and takes none back by itself. */
const SPARE_KEYS = 8;
const RESET_MS = 10_000;

/** Gives the screen's fingerprint once it has stopped changing, or has had a while to. */
export async function settled(vnc: Vnc, signal: AbortSignal): Promise<string> {
  let last = "";
  for (let look = 0; look < SETTLING.mostLooks; look++) {
    await sleep(SETTLING.pauseMs, undefined, { signal });
    const print = printOf((await vnc.capture()).data);
    if (print === last) break;
    last = print;
  }
  return last;
}

export async function press(
  vnc: Vnc,
  chords: Chord[],
  { desktop, signal }: { desktop: Desktop; signal: AbortSignal },
): Promise<void> {
  let lent: Set<number> | null = null;
  for (const chord of chords) {
    if (desktop.isControlled) throw new DesktopFault("The person took control, so only a part of it was typed.");
    const [key = 0] = chord.slice(-1);
    if (!isOnKeyboard(key) && !lent?.has(key) && (lent?.size ?? SPARE_KEYS) >= SPARE_KEYS) {
      // A program reads a key by the layout of the moment at which it gets to it.
      if (lent) await settled(vnc, signal);
      await desktop.sandbox.run({ line: "setxkbmap us", env: ON_DISPLAY, timeoutMs: RESET_MS, signal });
      lent = new Set();
    }
    if (!isOnKeyboard(key)) lent?.add(key);
    for (const keysym of chord) vnc.key(keysym, true);
    for (const keysym of chord.toReversed()) vnc.key(keysym, false);
    await sleep(KEY_MS, undefined, { signal });
  }
}

export async function point(vnc: Vnc, input: ToolInput<"mouse">, signal: AbortSignal): Promise<void> {
  const { action, x, y, to_x = x, to_y = y, steps = 3 } = input;
  if (Math.max(x, to_x) >= vnc.width || Math.max(y, to_y) >= vnc.height)
    throw new DesktopFault(`That is off the screen, which is ${vnc.width}×${vnc.height}. Nothing was done.`);
  const clicks = (button: number, times: number): number[] => Array.from({ length: times }, () => [button, 0]).flat();
  const states = {
    move: [],
    click: clicks(BUTTONS.left, 1),
    double_click: clicks(BUTTONS.left, 2),
    right_click: clicks(BUTTONS.right, 1),
    scroll: clicks(steps < 0 ? BUTTONS.up : BUTTONS.down, Math.abs(steps)),
    drag: [...Array<number>(DRAG_STEPS + 1).fill(BUTTONS.left), 0],
  }[action];
  vnc.point(x, y);
  for (const [place, buttons] of states.entries()) {
    await sleep(CLICK_MS, undefined, { signal });
    const way = action === "drag" ? Math.min(place / DRAG_STEPS, 1) : 0;
    vnc.point(Math.round(x + (to_x - x) * way), Math.round(y + (to_y - y) * way), buttons);
  }
}
