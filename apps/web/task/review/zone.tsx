import type { editor } from "monaco-editor";
import { type ReactNode, useLayoutEffect, useRef, useState } from "react";

/** The height of a zone that has nothing in it yet. */
const BAR_PX = 26;
/** Monaco puts a zone that is out of view a million pixels up. */
const OUT_OF_VIEW_PX = -100_000;

/**
 * Lies over the editor and holds its zones. Monaco hides its own zones from screen readers and takes their keys, so they
 * only make room, and what fills the room is here.
 */
export function ZoneLayer({ view, children }: { view: editor.ICodeEditor; children: ReactNode }): ReactNode {
  const layer = useRef<HTMLDivElement>(null);
  const touchedAt = useRef(0);
  useLayoutEffect(() => {
    const align = (): void => {
      const frame = layer.current?.parentElement?.getBoundingClientRect();
      if (!layer.current || !frame) return;
      layer.current.style.setProperty(
        "--code-left",
        `${view.getContainerDomNode().getBoundingClientRect().left - frame.left}px`,
      );
    };
    align();
    const listener = view.onDidLayoutChange(align);
    return () => listener.dispose();
  }, [view]);
  const scroll = (target: EventTarget, pixels: number): void => {
    const inner = target instanceof Element ? target.closest("textarea, section[tabindex]") : null;
    if (!inner || inner.scrollHeight <= inner.clientHeight) view.setScrollTop(view.getScrollTop() + pixels);
  };
  return (
    <div
      ref={layer}
      className="pointer-events-none absolute inset-0 overflow-clip"
      onWheel={({ target, deltaY }) => scroll(target, deltaY)}
      onTouchStart={({ touches }) => {
        touchedAt.current = touches[0]?.clientY ?? 0;
      }}
      onTouchMove={({ target, touches }) => {
        const at = touches[0]?.clientY ?? 0;
        scroll(target, touchedAt.current - at);
        touchedAt.current = at;
      }}
    >
      {children}
    </div>
  );
}

function bringIntoView(view: editor.ICodeEditor, element: HTMLElement, line: number): void {
  const overhang = (): { above: number; below: number } => {
    view.render(true);
    const [box, frame] = [element.getBoundingClientRect(), view.getContainerDomNode().getBoundingClientRect()];
    return { above: frame.top - box.top, below: box.bottom - frame.bottom };
  };
  if (overhang().above > -OUT_OF_VIEW_PX)
    view.setScrollTop(view.getTopForLineNumber(line) - view.getLayoutInfo().height / 3);
  const { above, below } = overhang();
  if (above > 0 || below > 0) view.setScrollTop(view.getScrollTop() + (above > 0 ? -above : Math.min(below, -above)));
}

interface ZoneProps {
  view: editor.ICodeEditor;
  afterLine: number;
  /** Among the zones after one line. Removed lines have 10,000. */
  order: number;
  /** Rendered only while it is in view. */
  isLazy?: boolean;
  children: ReactNode;
}

export function Zone({ view, afterLine, order, isLazy = false, children }: ZoneProps): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const [isInView, setInView] = useState(false);
  // A new model starts with no zones.
  const model = view.getModel();
  useLayoutEffect(() => {
    const element = box.current;
    if (!element || !model) return;
    let id = "";
    const zone: editor.IViewZone = {
      afterLineNumber: afterLine,
      ordinal: order,
      showInHiddenAreas: true,
      heightInPx: element.firstChild ? element.offsetHeight : BAR_PX,
      domNode: document.createElement("div"),
      onDomNodeTop(top) {
        element.style.top = `${top}px`;
        setInView(top > OUT_OF_VIEW_PX);
      },
    };
    view.changeViewZones((zones) => {
      id = zones.addZone(zone);
    });
    const sizes = new ResizeObserver(() => {
      if (element.offsetHeight === zone.heightInPx) return;
      zone.heightInPx = element.offsetHeight;
      view.changeViewZones((zones) => zones.layoutZone(id));
      if (element.contains(document.activeElement)) bringIntoView(view, element, afterLine);
    });
    sizes.observe(element);
    const onFocus = (): void => {
      if (element.querySelector(":focus-visible")) bringIntoView(view, element, afterLine);
    };
    element.addEventListener("focusin", onFocus);
    return () => {
      element.removeEventListener("focusin", onFocus);
      sizes.disconnect();
      view.changeViewZones((zones) => zones.removeZone(id));
    };
  }, [view, model, afterLine, order]);
  return (
    <div
      ref={box}
      className="pointer-events-auto absolute -top-[1000000px] right-2 left-(--code-left) touch-none"
      style={{ minHeight: BAR_PX }}
    >
      {(isInView || !isLazy) && children}
    </div>
  );
}
