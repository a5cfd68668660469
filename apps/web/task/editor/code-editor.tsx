import { Editor } from "@monaco-editor/react";
import type { editor } from "monaco-editor";
import { memo, type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { useIsWide, useTheme } from "../../client/browser.ts";
import { NotLoaded } from "../../ui/placeholder.tsx";
import { languageOf, useMonaco } from "../monaco.ts";

const OPTIONS: editor.IStandaloneEditorConstructionOptions = {
  fontSize: 12,
  lineHeight: 20,
  padding: { top: 4 },
  overviewRulerBorder: false,
  scrollBeyondLastLine: false,
  scrollbar: { verticalScrollbarSize: 8, horizontalScrollbarSize: 8 },
  minimap: { enabled: false },
  stickyScroll: { enabled: false },
  quickSuggestions: false,
  links: false,
  unusualLineTerminators: "off",
};

/** A model outlives its editor, so that a file keeps its undo history for as long as its tab is open. */
const models = new Map<string, editor.ITextModel>();

export function freeModels(keptPaths: readonly string[]): void {
  for (const [path, model] of models) {
    if (keptPaths.includes(path) || model.isAttachedToEditor()) continue;
    model.dispose();
    models.delete(path);
  }
}

let shown: editor.IStandaloneCodeEditor | null = null;

/** The line in the URL is rendered a moment after the cursor went there, and must not pull it back from under typing. */
const sentTo = new WeakMap<editor.IStandaloneCodeEditor, number>();

function goToLine(view: editor.IStandaloneCodeEditor, line: number): void {
  sentTo.set(view, line);
  view.setPosition({ lineNumber: line, column: 1 });
  view.revealLineInCenter(line);
}

/** For a file that is being opened to type in. An editor that is still to come takes the focus by itself. */
export function focusCode(path: string, line: number | undefined): void {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  if (!shown || shown.getModel() !== models.get(path)) return;
  if (line) goToLine(shown, line);
  shown.focus();
}

interface CodeEditorProps {
  path: string;
  text: string;
  line: number | null;
  isReadOnly: boolean;
  onText(text: string): void;
}

export const CodeEditor = memo(function CodeEditor({
  path,
  text,
  line,
  isReadOnly,
  onText,
}: CodeEditorProps): ReactNode {
  const theme = useTheme();
  const isWide = useIsWide();
  const { data, error } = useMonaco();
  const frame = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<editor.IStandaloneCodeEditor | null>(null);
  const options = useMemo(
    (): editor.IStandaloneEditorConstructionOptions => ({
      ...OPTIONS,
      fontFamily: data?.fontFamily,
      ariaLabel: `Edit ${path}`,
      readOnly: isReadOnly,
      domReadOnly: isReadOnly,
      wordWrap: isWide && !/\.md$/i.test(path) ? "off" : "on",
    }),
    [data, path, isReadOnly, isWide],
  );

  useEffect(() => {
    if (!view || line === null) return;
    if (sentTo.get(view) !== line) goToLine(view, line);
    return () => {
      if (sentTo.get(view) === line) sentTo.delete(view);
    };
  }, [view, line]);

  if (!data) return <NotLoaded what="the editor" error={error} retry={() => location.reload()} />;

  const onMount = (mounted: editor.IStandaloneCodeEditor): void => {
    const model = mounted.getModel();
    if (model) models.set(path, model);
    // A kept model holds the text of when it was last shown.
    if (model && model.getValue() !== text) model.setValue(text);
    // Tab indents here, so the keyboard needs another way out.
    mounted.addAction({
      id: "leave",
      label: "Leave the editor",
      keybindings: [data.monaco.KeyCode.Escape],
      keybindingContext:
        "!findWidgetVisible && !suggestWidgetVisible && !editorHasSelection && !editorHasMultipleSelections",
      run: () => frame.current?.focus(),
    });
    // Someone who walks a list of files or matches keeps their place in it.
    if (!document.activeElement?.closest("[data-keeps-focus]") && !isReadOnly) mounted.focus();
    if (line !== null) goToLine(mounted, line);
    shown = mounted;
    setView(mounted);
  };
  return (
    <div ref={frame} tabIndex={-1} className="h-full outline-none">
      <Editor
        path={encodeURIComponent(path)}
        value={text}
        language={languageOf(data.monaco, path)}
        theme={`proofloop-${theme}`}
        options={options}
        loading={null}
        keepCurrentModel
        onMount={onMount}
        // At once, or a render that lagged behind quick typing would put older text back.
        onChange={(next = "") => flushSync(() => onText(next))}
      />
    </div>
  );
});
