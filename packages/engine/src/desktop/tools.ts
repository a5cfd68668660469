import { setTimeout as sleep } from "node:timers/promises";
import type { DesktopCall, ToolContext, ToolOutcome } from "../ports/tools.ts";
import type { Blobs } from "../ports/workspace.ts";
import type { ToolInput } from "../protocol/index.ts";
import { ANY_FILE, type Finished, failure, success } from "../tools/results.ts";
import { DesktopFault } from "./fault.ts";
import { point, press, settled } from "./hands.ts";
import type { Desktop } from "./index.ts";
import { chordsOfKeys, chordsOfText } from "./keys.ts";
import { textIn } from "./ocr.ts";
import { printOf, toPng } from "./pictures.ts";
import type { Vnc } from "./vnc.ts";

const HAND_BACK_MS = 10 * 60_000;
const POLL_MS = 100;
const OUTLINE_CHARACTERS = 20_000;

interface Place extends ToolContext {
  desktop: Desktop;
  blobs: Blobs;
}

async function screen({ desktop, blobs, note, signal }: Place): Promise<Finished> {
  const picture = await (await desktop.display.get()).use((vnc) => vnc.capture(), signal);
  const png = await toPng(picture);
  const [blob, text] = await Promise.all([blobs.put(png), textIn(desktop.sandbox, picture)]);
  const { width, height, data } = picture;
  return success(note("screen", { width, height, text }), {
    image: { blob, mediaType: "image/png" },
    scene: printOf(data),
  });
}

async function act({ desktop, note, signal }: Place, deed: (vnc: Vnc) => Promise<void>): Promise<Finished> {
  return (await desktop.display.get()).use(async (vnc) => {
    const before = printOf((await vnc.capture()).data);
    await deed(vnc);
    const scene = await settled(vnc, signal);
    return success(note("desktop_acted", { changed: scene !== before }), { scene });
  }, signal);
}

function addressOf(typed: string): string {
  const whole = /^[a-z][a-z\d+.-]*:(?!\d)/i.test(typed) ? typed : `http://${typed}`;
  if (/^https?:\/\/[^/]/i.test(whole) && URL.canParse(whole)) return new URL(whole).href;
  throw new DesktopFault(
    "Give an http or https address, such as http://localhost:3000/. To see a file, serve its folder.",
  );
}

async function browse(input: ToolInput<"browser">, { desktop, note, signal }: Place): Promise<Finished> {
  const { action, url = "", ref = 0, text = "", submit = false } = input;
  const address = action === "open" ? addressOf(url) : null;
  const browser = await desktop.browser.get();
  const stop = (): void => void browser.stop();
  signal.addEventListener("abort", stop);
  try {
    const known = action === "click" || action === "type" ? new Set(browser.watch.errors) : null;
    if (address) await browser.open(address);
    if (action === "click") await browser.click(ref);
    if (action === "type") await browser.type(ref, text, { submit });
    const errors = browser.watch.errors.filter((error) => !known?.has(error));
    if (action === "errors") return success(note("browser_errors", { errors }));
    const page = await browser.read();
    const shown = { url: page.url, outline: page.outline.slice(0, OUTLINE_CHARACTERS), errors };
    return success(note("browser_page", { ...shown, cut: page.outline.length > OUTLINE_CHARACTERS }), {
      scene: printOf(page.outline),
    });
  } finally {
    signal.removeEventListener("abort", stop);
  }
}

function perform({ tool, input }: DesktopCall, place: Place): Promise<Finished> {
  const { desktop, signal } = place;
  if (tool === "screen") return screen(place);
  if (tool === "browser") return browse(input, place);
  if (tool === "mouse") return act(place, (vnc) => point(vnc, input, signal));
  const chords = [...chordsOfText(input.text ?? ""), ...chordsOfKeys(input.keys ?? "")];
  return act(place, (vnc) => press(vnc, chords, { desktop, signal }));
}

async function attempt(call: DesktopCall, place: Place): Promise<Finished> {
  const { desktop, signal } = place;
  for (const began = Date.now(); desktop.isControlled; await sleep(POLL_MS, undefined, { signal }))
    if (Date.now() - began > HAND_BACK_MS) return failure(place, "desktop_controlled");
  await desktop.display.get();
  const action = call.tool === "browser" ? call.input.action : call.tool;
  // Keys and clicks that were meant for another screen could do anything on this one.
  if (desktop.news.size > 0 && !["screen", "open", "read", "errors"].includes(action))
    return failure(place, "desktop_not_done");
  return perform(call, place);
}

export async function useDesktop(call: DesktopCall, place: Place): Promise<ToolOutcome> {
  const { desktop, note, signal } = place;
  const { result } = await attempt(call, place).catch((error: unknown) => {
    signal.throwIfAborted();
    if (!(error instanceof DesktopFault)) throw error;
    return { result: { text: error.message, isError: true } };
  });
  const news = [...desktop.news].map((each) => note(`desktop_${each}`));
  desktop.news.clear();
  return { result: { ...result, text: [...news, result.text].join("\n\n") }, touched: ANY_FILE };
}
