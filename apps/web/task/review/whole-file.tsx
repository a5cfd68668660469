import { Editor, type EditorProps } from "@monaco-editor/react";
import type { editor } from "monaco-editor";
import { type ReactNode, useEffect, useState } from "react";

type WholeFileProps = EditorProps & { text: string; change: "insert" | "delete" };

/** Text that is all new or all gone. A diff would set it against one blank line, which was never there. */
export function WholeFile({ text, change, ...look }: WholeFileProps): ReactNode {
  const [view, setView] = useState<editor.IStandaloneCodeEditor | null>(null);
  useEffect(() => {
    const lines = text.replace(/(\r\n|\r|\n)$/, "").split(/\r\n|\r|\n/).length;
    const marks = view?.createDecorationsCollection([
      {
        range: { startLineNumber: 1, startColumn: 1, endLineNumber: lines, endColumn: 1 },
        options: { isWholeLine: true, className: `line-${change}` },
      },
    ]);
    return () => marks?.clear();
  }, [view, text, change]);
  return <Editor value={text} onMount={setView} {...look} />;
}
