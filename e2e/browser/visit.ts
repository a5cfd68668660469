import { needs } from "@proofloop/engine/testing/needs.ts";
import type { Browser, BrowserContext, BrowserContextOptions, Page } from "playwright-core";
import { afterAll, afterEach, beforeEach, expect } from "vitest";
import type { Product } from "../support/product.ts";
import { chromiumPath, headlessShellPath, launchChromium, signIn, WAIT_MS, WIDE } from "./chromium.ts";

export interface Visitor {
  /** A page in a fresh profile, signed in and at `path`. */
  visit(product: Pick<Product, "loginUrl">, path?: string, options?: BrowserContextOptions): Promise<Page>;
  /** A blank page in a fresh profile, which may ask `origin` alone. */
  stranger(origin: string, options?: BrowserContextOptions): Promise<Page>;
  /** Lets this test's console have errors that match, as when the test itself stops the server. */
  tolerate(error: RegExp): void;
}

/** One Chromium for a whole test file. An error in a page, or a request off its origin, fails the test. */
export function useBrowser({ notifies = false }: { notifies?: boolean } = {}): Visitor {
  let browser: Browser | undefined;
  const contexts: BrowserContext[] = [];
  const faults: string[] = [];
  const tolerated: RegExp[] = [];

  beforeEach(async (context) => {
    needs(context, "Chromium", chromiumPath !== undefined);
    browser ??= await launchChromium(notifies ? chromiumPath : headlessShellPath);
  });
  afterEach(async () => {
    for (const context of contexts.splice(0)) await context.close();
    const [seen, excuses] = [faults.splice(0), tolerated.splice(0)];
    expect(seen.filter((fault) => !excuses.some((excuse) => excuse.test(fault)))).toEqual([]);
  });
  afterAll(() => browser?.close());

  const stranger: Visitor["stranger"] = async (origin, options) => {
    if (!browser) throw new Error("A page can be opened only inside a test.");
    const context = await browser.newContext({
      viewport: WIDE,
      colorScheme: "dark",
      reducedMotion: "reduce",
      ...options,
    });
    contexts.push(context);
    context.setDefaultTimeout(WAIT_MS);
    context.on("weberror", (thrown) => faults.push(`Uncaught: ${thrown.error().stack}`));
    context.on("console", (message) => {
      if (message.type() === "error") faults.push(`Console: ${message.text()} (${message.location().url})`);
    });
    context.on("request", (request) => {
      const url = new URL(request.url());
      if (url.protocol !== "data:" && url.origin !== origin) faults.push(`Off the origin: ${url}`);
    });
    return context.newPage();
  };

  return {
    stranger,
    tolerate: (error) => void tolerated.push(error),
    async visit(product, path, options) {
      const page = await stranger(new URL(product.loginUrl).origin, options);
      await signIn(page, product, path);
      return page;
    },
  };
}
