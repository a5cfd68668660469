import type { Hunk } from "@proofloop/engine/protocol";
import { type ReactNode, useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { useIsWide, useTheme } from "../../client/browser.ts";
import { NotLoaded } from "../../ui/placeholder.tsx";
import { type LoadedMonaco, languageOf, useMonaco } from "../monaco.ts";
import { DIFF_OPTIONS } from "./diff-options.ts";
import { createSurface, holdPlace, kindOf, type Surface, type Texts } from "./surface.ts";
import "./review.css";

interface DiffViewProps<Shown extends Texts> {
  path: string;
  /** A new object is shown in place of the last, at the reader's place. */
  texts: Shown;
  isSplit: boolean;
  /** How the main side's lines moved from one to the next. */
  movesBetween?(last: Shown, next: Shown): Promise<Hunk[]>;
  /** What lies over the editor. It gets the texts that are on screen, which follow `texts` by a moment. */
  children?(surface: Surface, shown: Shown): ReactNode;
}

function Mounted<Shown extends Texts>(props: DiffViewProps<Shown> & LoadedMonaco): ReactNode {
  const { monaco, fontFamily, path, texts, isSplit, movesBetween, children } = props;
  const [theme, isWide, kind] = [useTheme(), useIsWide(), kindOf(texts)];
  const host = useRef<HTMLDivElement>(null);
  const [surface, setSurface] = useState<Surface | null>(null);
  const [shown, setShown] = useState<Shown | null>(null);
  const freeShown = useRef<() => void>(null);
  const options = useMemo(
    () => ({
      ...DIFF_OPTIONS,
      fontFamily,
      renderSideBySide: isSplit,
      compactMode: !isWide,
      ariaLabel: path,
      originalAriaLabel: `${path} before`,
      modifiedAriaLabel: `${path} after`,
    }),
    [fontFamily, isSplit, isWide, path],
  );
  const create = useEffectEvent((element: HTMLElement) => createSurface(monaco, element, { kind, options }));
  const movesTo = useEffectEvent(async (next: Shown) => (shown && (await movesBetween?.(shown, next))) ?? []);

  useEffect(() => monaco.editor.setTheme(`proofloop-${theme}`), [monaco, theme]);
  useEffect(() => {
    if (!host.current) return;
    const created = create(host.current);
    setSurface(created);
    return () => {
      created.dispose();
      freeShown.current?.();
    };
  }, []);
  // At first too: Monaco blanks the labels that it is made with, and keeps only those of an update.
  useEffect(() => surface?.updateOptions(options), [surface, options]);
  useEffect(() => {
    if (!surface) return;
    const staged = surface.stage(texts, languageOf(monaco, path));
    let phase: "staged" | "shown" | "dropped" = "staged";
    // Without the moves the reader stays at the same line number, which beats not seeing the new text.
    void Promise.all([movesTo(texts).catch(() => []), staged.ready]).then(([moves]) => {
      if (phase === "dropped") return;
      phase = "shown";
      const goBack = holdPlace(surface.main, moves);
      staged.show();
      freeShown.current?.();
      freeShown.current = staged.free;
      flushSync(() => setShown(texts));
      goBack();
    });
    return () => {
      if (phase === "shown") return;
      phase = "dropped";
      staged.free();
    };
  }, [surface, texts, monaco, path]);

  return (
    <div className="review-diff relative isolate h-full">
      <div ref={host} className={`absolute inset-0 ${shown ? "" : "invisible"}`} />
      {surface && shown && children?.(surface, shown)}
    </div>
  );
}

export function DiffView<Shown extends Texts>(props: DiffViewProps<Shown>): ReactNode {
  const { data, error } = useMonaco();
  if (!data) return <NotLoaded what="the editor" error={error} retry={() => location.reload()} />;
  return <Mounted key={`${kindOf(props.texts)} ${props.path}`} {...props} {...data} />;
}

/** A plain read-only diff of two strings. */
export function Diff({ path, before, after, isSplit }: Texts & { path: string; isSplit: boolean }): ReactNode {
  const texts = useMemo(() => ({ before, after }), [before, after]);
  return <DiffView path={path} texts={texts} isSplit={isSplit} />;
}
