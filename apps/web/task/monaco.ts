import { loader } from "@monaco-editor/react";
import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type * as MonacoModule from "monaco-editor";
import { loadCodeFont, type Theme } from "../client/browser.ts";
import { baseName } from "../client/format.ts";
import { PALETTES } from "./palette.ts";

export type Monaco = typeof MonacoModule;

/** Syntax is told apart by weight of grey and two cool hues, so that green and red mean added and removed alone. */
function themeData(theme: Theme): MonacoModule.editor.IStandaloneThemeData {
  const { canvas, panel, line, ink, muted, faint, selection, good, bad, blue, magenta } = PALETTES[theme];
  const tokens = {
    "": ink,
    comment: faint,
    delimiter: muted,
    keyword: magenta,
    tag: magenta,
    string: blue,
    number: blue,
    regexp: blue,
  };
  return {
    base: theme === "dark" ? "vs-dark" : "vs",
    inherit: false,
    rules: Object.entries(tokens).map(([token, foreground]) => ({ token, foreground })),
    colors: {
      "editor.background": canvas,
      "editor.foreground": ink,
      "editor.selectionBackground": selection,
      "editor.lineHighlightBackground": `${ink}0a`,
      "editor.lineHighlightBorder": `${canvas}00`,
      "editorLineNumber.foreground": faint,
      "editorLineNumber.activeForeground": muted,
      "editorWidget.background": panel,
      ...Object.fromEntries([1, 2, 3].map((depth) => [`editorBracketHighlight.foreground${depth}`, muted])),
      "editorBracketHighlight.unexpectedBracket.foreground": muted,
      "scrollbar.shadow": `${canvas}00`,
      "diffEditor.border": line,
      "diffEditor.diagonalFill": line,
      "diffEditor.insertedLineBackground": `${good}1a`,
      "diffEditor.insertedTextBackground": `${good}33`,
      "diffEditor.removedLineBackground": `${bad}1a`,
      "diffEditor.removedTextBackground": `${bad}33`,
      "diffEditorGutter.insertedLineBackground": `${good}1a`,
      "diffEditorGutter.removedLineBackground": `${bad}1a`,
      "diffEditor.unchangedCodeBackground": `${canvas}00`,
      "diffEditor.unchangedRegionBackground": panel,
      "diffEditor.unchangedRegionForeground": muted,
      "diffEditor.unchangedRegionShadow": `${canvas}00`,
    },
  };
}

export interface LoadedMonaco {
  monaco: Monaco;
  fontFamily: string;
}

async function loadMonaco(): Promise<LoadedMonaco> {
  loader.config({ paths: { vs: "/vs" } });
  const loading = loader.init().catch(() => {
    throw new Error("The editor's files did not arrive. Check that Proofloop is running.");
  });
  const [monaco, fontFamily]: [Monaco, string] = await Promise.all([loading, loadCodeFont()]);
  for (const theme of ["light", "dark"] as const) monaco.editor.defineTheme(`proofloop-${theme}`, themeData(theme));
  // A language service sees one file of a project, so it would only load megabytes to report false errors.
  const { typescript, css, html, json } = monaco;
  const services = [
    ...[typescript.typescriptDefaults, typescript.javascriptDefaults],
    ...[css.cssDefaults, css.lessDefaults, css.scssDefaults, html.htmlDefaults],
  ];
  for (const service of services) service.setModeConfiguration({});
  json.jsonDefaults.setModeConfiguration({ tokens: true });
  return { monaco, fontFamily };
}

/** Loads Monaco once for the page. Its loader remembers a failure, so the only retry is a reload. */
export function useMonaco(): UseQueryResult<LoadedMonaco> {
  return useQuery({
    queryKey: ["monaco"],
    queryFn: loadMonaco,
    staleTime: "static",
    gcTime: Number.POSITIVE_INFINITY,
    structuralSharing: false,
  });
}

export function languageOf(monaco: Monaco, path: string): string {
  const name = baseName(path);
  const language = monaco.languages
    .getLanguages()
    .find(({ filenames, extensions }) => filenames?.includes(name) || extensions?.some((end) => name.endsWith(end)));
  return language?.id ?? "plaintext";
}
