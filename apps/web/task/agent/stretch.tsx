import { type ReactNode, type RefObject, startTransition, useEffect, useRef, useState } from "react";

/** How far above and below the view a stretch is drawn. */
const MARGIN = "1200px 0px";
const STRETCH_ITEMS = 25;
/** The last ones are drawn wherever the view is, so that following never shows a gap. */
const STRETCHES_ALWAYS_DRAWN = 3;

interface StretchProps {
  scroller: RefObject<HTMLElement | null>;
  /** Its height in pixels until it has been drawn once. */
  estimate: number;
  isAlwaysDrawn: boolean;
  children(): ReactNode;
}

/**
 * A part of a long list, which far from the view is an empty box of the same height. Unlike a virtual list's rows, it
 * stays in the page's flow, so the browser itself holds the reader's place and selection while others grow.
 */
function Stretch({ scroller, estimate, isAlwaysDrawn, children }: StretchProps): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const [isNear, setNear] = useState(false);
  const [height, setHeight] = useState<number | null>(null);

  useEffect(() => {
    const element = box.current;
    if (!element) return undefined;
    // What the reader has opened or selected in it would be lost.
    let isTouched = false;
    const touch = (): void => {
      isTouched = true;
      setNear(true);
    };
    const isHeld = (): boolean => isTouched || (getSelection()?.containsNode(element, true) ?? false);
    const observer = new IntersectionObserver(
      (sightings) => {
        const { isIntersecting = false, boundingClientRect } = sightings.at(-1) ?? {};
        if (!isIntersecting && element.firstChild && boundingClientRect?.height) setHeight(boundingClientRect.height);
        // As a transition, drawing gives way to scrolling and typing.
        startTransition(() => setNear((wasNear) => isIntersecting || (wasNear && isHeld())));
      },
      { root: scroller.current, rootMargin: MARGIN },
    );
    observer.observe(element);
    element.addEventListener("focusin", touch);
    return () => {
      observer.disconnect();
      element.removeEventListener("focusin", touch);
    };
  }, [scroller]);

  const isDrawn = isNear || isAlwaysDrawn;
  return (
    <div ref={box} style={isDrawn ? undefined : { height: height ?? estimate }}>
      {isDrawn && children()}
    </div>
  );
}

interface StretchesProps<Item> {
  items: readonly Item[];
  /** An item's height until it has been drawn. */
  itemPixels: number;
  scroller: StretchProps["scroller"];
  children(item: Item): ReactNode;
}

/** A list that grows at its end, of which only what is near the view is drawn. */
export function Stretches<Item>({ items, itemPixels, scroller, children }: StretchesProps<Item>): ReactNode {
  const starts = Array.from({ length: Math.ceil(items.length / STRETCH_ITEMS) }, (_, place) => place * STRETCH_ITEMS);
  return starts.map((start, place) => (
    <Stretch
      key={start}
      scroller={scroller}
      estimate={STRETCH_ITEMS * itemPixels}
      isAlwaysDrawn={place >= starts.length - STRETCHES_ALWAYS_DRAWN}
    >
      {() => items.slice(start, start + STRETCH_ITEMS).map(children)}
    </Stretch>
  ));
}
