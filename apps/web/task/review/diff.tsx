import { DiffEditor } from "@monaco-editor/react";
import type { editor } from "monaco-editor";
import { type ReactNode, useMemo } from "react";
import { useIsWide, useTheme } from "../../client/browser.ts";
import { LoadFailure, Loading } from "../../ui/placeholder.tsx";
import { languageOf, useMonaco } from "../monaco.ts";
import { WholeFile } from "./whole-file.tsx";

const OPTIONS: editor.IDiffEditorConstructionOptions = {
  readOnly: true,
  domReadOnly: true,
  fontSize: 12,
  lineHeight: 20,
  lineNumbersMinChars: 5,
  lineDecorationsWidth: 20,
  renderFinalNewline: "off",
  matchBrackets: "never",
  wordWrap: "on",
  ignoreTrimWhitespace: false,
  hideUnchangedRegions: { enabled: true, contextLineCount: 8, minimumLineCount: 12 },
  useInlineViewWhenSpaceIsLimited: false,
  renderOverviewRuler: false,
  renderGutterMenu: false,
  renderMarginRevertIcon: false,
  renderLineHighlight: "none",
  overviewRulerLanes: 0,
  overviewRulerBorder: false,
  glyphMargin: false,
  scrollBeyondLastLine: false,
  scrollbar: { verticalScrollbarSize: 8, horizontalScrollbarSize: 8 },
  minimap: { enabled: false },
  stickyScroll: { enabled: false },
  guides: { indentation: false },
  occurrencesHighlight: "off",
  links: false,
  folding: false,
  // Otherwise Tab would never leave the editor.
  tabFocusMode: true,
};

function onMount(diff: editor.IStandaloneDiffEditor, options: editor.IDiffEditorOptions): void {
  // Monaco blanks the labels that it is made with, and keeps only those of an update.
  diff.updateOptions(options);
  // The wrapper would dispose the models while the editor still shows them, which throws. So they are ours to free.
  const models = diff.getModel();
  diff.getModifiedEditor().onDidDispose(() =>
    queueMicrotask(() => {
      models?.original.dispose();
      models?.modified.dispose();
    }),
  );
}

interface DiffProps {
  path: string;
  before: string;
  after: string;
  isSplit: boolean;
}

export function Diff({ path, before, after, isSplit }: DiffProps): ReactNode {
  const theme = useTheme();
  const isWide = useIsWide();
  const { data, error } = useMonaco();
  const fontFamily = data?.fontFamily;
  const options = useMemo(
    () => ({
      ...OPTIONS,
      fontFamily,
      renderSideBySide: isSplit,
      compactMode: !isWide,
      ariaLabel: path,
      originalAriaLabel: `${path} before`,
      modifiedAriaLabel: `${path} after`,
    }),
    [fontFamily, isSplit, isWide, path],
  );
  // The loader remembers a failure for as long as the page lives.
  if (error) return <LoadFailure what="the editor" error={error} retry={() => location.reload()} />;
  if (!data) return <Loading what="the diff" />;
  const look = { language: languageOf(data.monaco, path), theme: `proofloop-${theme}`, options, loading: null };
  if (before === "") return <WholeFile text={after} change="insert" {...look} />;
  if (after === "") return <WholeFile text={before} change="delete" {...look} />;
  return (
    <DiffEditor
      original={before}
      modified={after}
      {...look}
      keepCurrentOriginalModel
      keepCurrentModifiedModel
      onMount={(diff) => onMount(diff, options)}
    />
  );
}
