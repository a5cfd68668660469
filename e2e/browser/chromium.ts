import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium, type Page } from "playwright-core";
import type { Product } from "../support/product.ts";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** Leads to the loopback address, but the browser takes it for another machine, as it does a name on a LAN. */
export const LAN_NAME = "proofloop.test";

/** How long a page may take to show something. Lower it while writing a test, so that a wrong locator fails soon. */
export const WAIT_MS = Number(process.env.PROOFLOOP_TEST_WAIT_MS ?? 45_000);

export const WIDE = { width: 1440, height: 900 };
export const NARROW = { width: 390, height: 800 };

function findOnPath(names: string[]): string | undefined {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find((path) => existsSync(path));
}

export const chromiumPath: string | undefined = findOnPath(NAMES);

/** Draws the same pages at less cost, but refuses all notifications. */
export const headlessShellPath: string | undefined = findOnPath(["chromium-headless-shell"]);

/** The machine's own Chromium, which can reach the loopback address and nothing else. */
export function launchChromium(executablePath: string | undefined = chromiumPath): Promise<Browser> {
  if (!executablePath) throw new Error(`None of ${NAMES.join(", ")} is on PATH. Install one.`);
  return chromium.launch({
    executablePath,
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      // A test's page is gone before optimised code could pay for itself. A benchmark's is not.
      ...(process.env.VITEST ? ["--js-flags=--no-turbofan --single-threaded-gc --min-semi-space-size=16"] : []),
      "--no-proxy-server",
      `--host-resolver-rules=MAP ${LAN_NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE *.localhost`,
    ],
  });
}

/** Follows the link that the server prints, and lands on `path`. */
export async function signIn(page: Page, { loginUrl }: Pick<Product, "loginUrl">, path = "/"): Promise<void> {
  const link = new URL(loginUrl);
  if (path !== "/") link.searchParams.set("next", path);
  await page.goto(link.href);
  await page.getByRole("navigation", { name: "Proofloop" }).waitFor();
}
