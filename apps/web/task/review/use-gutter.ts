import type { editor } from "monaco-editor";
import { useEffect, useEffectEvent } from "react";
import type { LineRange } from "./lines.ts";

export type LineMark = LineRange & { look: editor.IModelDecorationOptions };

function decorationOf({ start, end, look }: LineMark): editor.IModelDeltaDecoration {
  const range = { startLineNumber: start, startColumn: 1, endLineNumber: end, endColumn: 1 };
  return { range, options: { isWholeLine: true, ...look } };
}

export function useLineMarks(view: editor.ICodeEditor | null, marks: LineMark[]): void {
  // Compared by value, so that typing a comment draws nothing again.
  const [model, json] = [view?.getModel(), JSON.stringify(marks)];
  useEffect(() => {
    const drawn = model && view?.createDecorationsCollection((JSON.parse(json) as LineMark[]).map(decorationOf));
    return () => drawn?.clear();
  }, [view, model, json]);
}

export function selectedLines(view: editor.ICodeEditor): LineRange {
  const { startLineNumber: start = 1, endLineNumber = 1, endColumn } = view.getSelection() ?? {};
  // A selection of whole lines ends at the start of the next.
  return { start, end: Math.max(start, endColumn === 1 ? endLineNumber - 1 : endLineNumber) };
}

/** Offers a comment beside the line under the pointer. A click in the gutter takes it up, and a drag down it takes many lines. */
export function useCommentGutter(view: editor.ICodeEditor | null, onComment: (lines: LineRange) => void): void {
  const comment = useEffectEvent(onComment);
  useEffect(() => {
    if (!view) return;
    const offer = view.createDecorationsCollection();
    let pressed: { line: number; isNumber: boolean } | null = null;
    const look = { firstLineDecorationClassName: "review-add-comment", linesDecorationsTooltip: "Comment (r)" };
    const listeners = [
      view.onMouseMove(({ target: { position, element } }) => {
        const line = element?.closest(".view-zones, .margin-view-zones") ? undefined : position?.lineNumber;
        if (line === offer.getRange(0)?.startLineNumber) return;
        offer.set(line === undefined ? [] : [decorationOf({ start: line, end: line, look })]);
      }),
      view.onMouseLeave(() => offer.clear()),
      view.onMouseDown(({ event, target: { position, element } }) => {
        const control = event.leftButton ? element?.closest(".line-numbers, .cldr") : null;
        pressed =
          control && position ? { line: position.lineNumber, isNumber: control.matches(".line-numbers") } : null;
      }),
      view.onMouseUp(() => {
        if (!pressed) return;
        const [{ line, isNumber }, lines] = [pressed, selectedLines(view)];
        pressed = null;
        const chosen = isNumber || (lines.start <= line && line <= lines.end) ? lines : { start: line, end: line };
        view.setPosition({ lineNumber: chosen.end, column: 1 });
        comment(chosen);
      }),
    ];
    return () => {
      for (const listener of listeners) listener.dispose();
      offer.clear();
    };
  }, [view]);
}
