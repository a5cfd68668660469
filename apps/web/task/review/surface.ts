import type { Hunk } from "@proofloop/engine/protocol";
import type { editor } from "monaco-editor";
import type { Monaco } from "../monaco.ts";
import { followLine, linesOf } from "./lines.ts";

export interface Texts {
  before: string;
  after: string;
}

/** Text that is all new or all gone gets a plain editor. A diff would set it against a blank line that was never there. */
type SurfaceKind = "diff" | "insert" | "delete";

export function kindOf({ before, after }: Texts): SurfaceKind {
  return before === "" ? "insert" : after === "" ? "delete" : "diff";
}

/** Texts whose diff is worked out before they are shown, so that the view never flickers. */
interface Staged {
  ready: Promise<void>;
  show(): void;
  free(): void;
}

export interface Surface {
  kind: SurfaceKind;
  /** The new side, or the only one. */
  main: editor.ICodeEditor;
  old: editor.ICodeEditor | null;
  stage(texts: Texts, language: string): Staged;
  /** The hunks as Monaco drew them. */
  drawn(): Hunk[];
  updateOptions(options: editor.IDiffEditorOptions): void;
  dispose(): void;
}

/** Monaco would break the line there, and then count lines otherwise than git does. */
function showingLoneReturns(text: string): string {
  return text.replace(/\r(?!\n)/g, "␍");
}

/** Monaco names the line before an empty side, and gives it the end 0. */
function sideOf(start: number, end: number): [start: number, lines: number] {
  return end === 0 ? [start + 1, 0] : [start, end - start + 1];
}

function diffSurface(monaco: Monaco, host: HTMLElement, options: editor.IDiffEditorOptions): Surface {
  const view = monaco.editor.createDiffEditor(host, options);
  return {
    kind: "diff",
    main: view.getModifiedEditor(),
    old: view.getOriginalEditor(),
    stage({ before, after }, language) {
      const original = monaco.editor.createModel(showingLoneReturns(before), language);
      const modified = monaco.editor.createModel(showingLoneReturns(after), language);
      const model = view.createViewModel({ original, modified });
      return {
        ready: model.waitForDiff(),
        show: () => view.setModel(model),
        free() {
          for (const part of [model, original, modified]) part.dispose();
        },
      };
    },
    drawn: () =>
      (view.getLineChanges() ?? []).map((change) => {
        const [oldStart, oldLines] = sideOf(change.originalStartLineNumber, change.originalEndLineNumber);
        const [newStart, newLines] = sideOf(change.modifiedStartLineNumber, change.modifiedEndLineNumber);
        return { oldStart, oldLines, newStart, newLines };
      }),
    updateOptions: (next) => view.updateOptions(next),
    dispose: () => view.dispose(),
  };
}

export function createSurface(
  monaco: Monaco,
  host: HTMLElement,
  { kind, options }: { kind: SurfaceKind; options: editor.IDiffEditorOptions },
): Surface {
  if (kind === "diff") return diffSurface(monaco, host, options);
  const view = monaco.editor.create(host, { ...options, model: null });
  return {
    kind,
    main: view,
    old: null,
    stage({ before, after }, language) {
      const model = monaco.editor.createModel(showingLoneReturns(after || before), language);
      const range = new monaco.Range(1, 1, linesOf(after || before).length, 1);
      const look = { isWholeLine: true, className: `line-${kind}`, marginClassName: `review-margin-${kind}` };
      model.deltaDecorations([], [{ range, options: look }]);
      return { ready: Promise.resolve(), show: () => view.setModel(model), free: () => model.dispose() };
    },
    drawn: () => [],
    updateOptions: (next) => view.updateOptions(next),
    dispose: () => view.dispose(),
  };
}

/** Opens the fold of unchanged lines that hides a line. Monaco does that only for its cursor. */
export function unfold(view: editor.ICodeEditor, lineNumber: number): void {
  const selection = view.getSelection();
  view.setPosition({ lineNumber, column: 1 });
  if (selection) view.setSelection(selection);
}

/** Notes what the reader is looking at. The function that it gives goes back there, once the text has moved by `moves`. */
export function holdPlace(view: editor.ICodeEditor, moves: Hunk[]): () => void {
  const visible = view.getVisibleRanges();
  const [top, bottom, cursor] = [visible[0]?.startLineNumber, visible.at(-1)?.endLineNumber, view.getPosition()];
  if (top === undefined || bottom === undefined || !cursor) return () => {};
  const scrollTop = view.getScrollTop();
  const offset = scrollTop - view.getTopForLineNumber(top);
  const follow = (line: number): number => Math.max(1, followLine(moves, line));
  return () => {
    for (const line of [top, bottom]) unfold(view, follow(line));
    view.setPosition({ lineNumber: follow(cursor.lineNumber), column: cursor.column });
    view.setScrollTop(scrollTop === 0 ? 0 : view.getTopForLineNumber(follow(top)) + offset);
  };
}
