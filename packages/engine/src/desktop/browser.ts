import { z } from "zod";
import type { Sandbox } from "../ports/sandbox.ts";
import { DevTools } from "./devtools.ts";
import { USUAL_SIZE } from "./display.ts";
import { DesktopFault, failedToStart } from "./fault.ts";
import { AccessibilityTree, outlineOf } from "./outline.ts";
import { PageWatch } from "./page-watch.ts";

const TALLEST_SHOT = 2400;

const Targets = z.object({ targetInfos: z.array(z.object({ targetId: z.string(), type: z.string() })) });
const History = z.object({ currentIndex: z.int(), entries: z.array(z.object({ url: z.string() })) });
const Quads = z.object({ quads: z.array(z.array(z.number()).length(8)) });
const Layout = z.object({ cssContentSize: z.object({ height: z.number() }) });

/** One tab of a Chromium in the sandbox. */
export class Browser {
  readonly watch = new PageWatch();
  private session: string | undefined;

  private constructor(private readonly devTools: DevTools) {
    devTools.onEvent = (event) => {
      // A dialog would hold up every later call.
      if (event.method === "Page.javascriptDialogOpening")
        this.call("Page.handleJavaScriptDialog", { accept: true }).catch(() => {});
      if (event.method === "Inspector.targetCrashed" || event.method === "Target.detachedFromTarget") void this.stop();
      this.watch.hear(event);
    };
  }

  static async start(sandbox: Sandbox, how: { isShown: boolean }): Promise<Browser> {
    const devTools = await DevTools.start(sandbox, how);
    const browser = new Browser(devTools);
    try {
      await browser.attach();
      if (!how.isShown)
        await browser.call("Emulation.setDeviceMetricsOverride", {
          ...USUAL_SIZE,
          deviceScaleFactor: 1,
          mobile: false,
        });
      return browser;
    } catch {
      throw failedToStart("Chromium", await devTools.stop());
    }
  }

  get isUp(): boolean {
    return this.devTools.isUp;
  }

  async stop(): Promise<void> {
    await this.devTools.stop();
  }

  async open(url: string): Promise<void> {
    this.watch.forget();
    await this.call("Page.bringToFront");
    const { errorText } = z
      .object({ errorText: z.string().optional() })
      .parse(await this.call("Page.navigate", { url }));
    // An error page with no body is still the server's answer.
    if (errorText && !errorText.includes("HTTP_RESPONSE_CODE"))
      throw new DesktopFault(`${url} did not load: ${errorText.slice(0, 100)}.`);
    await this.watch.quiet();
  }

  async read(): Promise<{ url: string; outline: string }> {
    const { currentIndex, entries } = History.parse(await this.call("Page.getNavigationHistory"));
    const outline = outlineOf(AccessibilityTree.parse(await this.call("Accessibility.getFullAXTree")));
    return { url: entries[currentIndex]?.url.slice(0, 2000) ?? "", outline };
  }

  /** With the pointer, so that what covers an element gets the click, as it would a person's. */
  async click(ref: number): Promise<void> {
    await this.on(ref, "DOM.scrollIntoViewIfNeeded");
    const [[left = 0, top = 0, , , right = 0, bottom = 0] = []] = Quads.parse(
      await this.on(ref, "DOM.getContentQuads"),
    ).quads;
    if (right === left) throw new DesktopFault(`[${ref}] takes no room on the page, so it can't be clicked.`);
    const place = { x: (left + right) / 2, y: (top + bottom) / 2, button: "left", clickCount: 1 };
    for (const type of ["mousePressed", "mouseReleased"])
      await this.call("Input.dispatchMouseEvent", { type, ...place });
    await this.watch.quiet();
  }

  /** In the place of what the field holds. */
  async type(ref: number, text: string, { submit }: { submit: boolean }): Promise<void> {
    await this.on(ref, "DOM.focus");
    await this.press({ key: "a", commands: ["selectAll"] });
    await this.call("Input.insertText", { text });
    if (submit) await this.press({ key: "Enter", code: "Enter", text: "\r", windowsVirtualKeyCode: 13 });
    await this.watch.quiet();
  }

  /** The page from its top, as a PNG. */
  async photograph(): Promise<Buffer> {
    // Two pictures of one page should be the same, so animations go to their end, or to their start if they have none.
    const expression = `document.fonts.ready.then(() => document.getAnimations().forEach((each) => { try { each.finish() } catch { each.cancel() } }))`;
    await this.call("Runtime.evaluate", { expression, awaitPromise: true });
    const { height } = Layout.parse(await this.call("Page.getLayoutMetrics")).cssContentSize;
    const clip = { x: 0, y: 0, width: USUAL_SIZE.width, height: Math.min(Math.ceil(height), TALLEST_SHOT), scale: 1 };
    const shot = await this.call("Page.captureScreenshot", { clip, captureBeyondViewport: true });
    return Buffer.from(z.object({ data: z.string() }).parse(shot).data, "base64");
  }

  private async attach(): Promise<void> {
    const { targetInfos } = Targets.parse(await this.call("Target.getTargets"));
    const tab =
      targetInfos.find(({ type }) => type === "page") ??
      (await this.call("Target.createTarget", { url: "about:blank" }));
    const { targetId } = z.object({ targetId: z.string() }).parse(tab);
    const attached = await this.call("Target.attachToTarget", { targetId, flatten: true });
    this.session = z.object({ sessionId: z.string() }).parse(attached).sessionId;
    await Promise.all(["Inspector", "Page", "Runtime", "Network"].map((domain) => this.call(`${domain}.enable`)));
    // An agent opens a page again to see its edit.
    await this.call("Network.setCacheDisabled", { cacheDisabled: true });
  }

  private async press(key: object): Promise<void> {
    for (const type of ["keyDown", "keyUp"]) await this.call("Input.dispatchKeyEvent", { type, ...key });
  }

  private on(ref: number, method: string): Promise<unknown> {
    return this.call(method, { backendNodeId: ref });
  }

  private call(method: string, params?: object): Promise<unknown> {
    return this.devTools.call(method, params, this.session);
  }
}
