import { useCallback, useSyncExternalStore } from "react";
import { remember } from "./storage.ts";

export type Theme = "light" | "dark";

function useMediaQuery(query: string): boolean {
  const subscribe = useCallback(
    (notify: () => void) => {
      const list = matchMedia(query);
      list.addEventListener("change", notify);
      return () => list.removeEventListener("change", notify);
    },
    [query],
  );
  return useSyncExternalStore(subscribe, () => matchMedia(query).matches);
}

/** The `wide` breakpoint of the style sheet. */
export function useIsWide(): boolean {
  return useMediaQuery("(min-width: 60rem)");
}

function watchVisibility(notify: () => void): () => void {
  document.addEventListener("visibilitychange", notify);
  return () => document.removeEventListener("visibilitychange", notify);
}

export function useIsVisible(): boolean {
  return useSyncExternalStore(watchVisibility, () => document.visibilityState === "visible");
}

function watchTheme(notify: () => void): () => void {
  const observer = new MutationObserver(notify);
  observer.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  const followOtherTab = ({ key, newValue }: StorageEvent): void => {
    if (key === "theme") document.documentElement.dataset.theme = newValue ?? "";
  };
  window.addEventListener("storage", followOtherTab);
  return () => {
    observer.disconnect();
    window.removeEventListener("storage", followOtherTab);
  };
}

/** Empty for the system's. */
export function useChosenTheme(): Theme | "" {
  const chosen = useSyncExternalStore(watchTheme, () => document.documentElement.dataset.theme);
  return chosen === "light" || chosen === "dark" ? chosen : "";
}

/** The chosen theme, or else the system's. */
export function useTheme(): Theme {
  const chosen = useChosenTheme();
  const system = useMediaQuery("(prefers-color-scheme: dark)") ? "dark" : "light";
  return chosen || system;
}

export function chooseTheme(theme: Theme | ""): void {
  document.documentElement.dataset.theme = theme;
  remember("theme", theme);
}

/** For Monaco and xterm, which measure a font by name and can't follow a CSS variable. */
export async function loadCodeFont(): Promise<string> {
  const family = getComputedStyle(document.documentElement).getPropertyValue("--font-geist-mono");
  await Promise.allSettled([document.fonts.load(`12px ${family}`)]);
  return family;
}
