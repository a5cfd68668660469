import { type RefObject, useLayoutEffect, useRef, useState } from "react";

const NEAR_BOTTOM_PIXELS = 16;

interface Following {
  scroller: RefObject<HTMLDivElement | null>;
  content: RefObject<HTMLDivElement | null>;
  isFollowing: boolean;
  toBottom(): void;
}

/** Keeps a growing list at its bottom, unless the reader has scrolled up or opened something in it. */
export function useFollow(): Following {
  const scroller = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const [isFollowing, setFollowing] = useState(true);

  useLayoutEffect(() => {
    const [box, list] = [scroller.current, content.current];
    if (!box || !list) return undefined;
    let follows = true;
    let lastTop = 0;
    let isOpening = false;
    // The reader scrolled to the bottom that was painted, and more may have arrived since.
    let paintedHeight = 0;
    const isAtBottom = (): boolean =>
      Math.min(paintedHeight, box.scrollHeight) - box.scrollTop - box.clientHeight <= NEAR_BOTTOM_PIXELS;
    const look = (): void => {
      // New content also moves the bottom away, so only a move upward counts as leaving.
      follows = isAtBottom() || (follows && !isOpening && box.scrollTop >= lastTop);
      lastTop = box.scrollTop;
      // The browser's own way of holding a place scrolls too, which would be taken for the reader's leaving.
      box.style.overflowAnchor = follows ? "none" : "auto";
      setFollowing(follows);
    };
    const observer = new ResizeObserver(() => {
      paintedHeight = box.scrollHeight;
      if (isOpening) look();
      isOpening = false;
      if (follows) box.scrollTop = box.scrollHeight;
      lastTop = box.scrollTop;
    });
    const noteOpening = ({ target }: Event): void => {
      isOpening = target instanceof Element && target.closest("[aria-expanded]") !== null;
    };
    observer.observe(box);
    observer.observe(list);
    const listening = new AbortController();
    box.addEventListener("scroll", look, { signal: listening.signal });
    list.addEventListener("click", noteOpening, { signal: listening.signal });
    return () => {
      observer.disconnect();
      listening.abort();
    };
  }, []);

  return {
    scroller,
    content,
    isFollowing,
    toBottom: () => scroller.current?.scrollTo(0, scroller.current.scrollHeight),
  };
}
