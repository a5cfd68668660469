import type { Theme } from "../client/browser.ts";

const light = {
  canvas: "#ffffff",
  panel: "#f8f8f9",
  line: "#e4e5e9",
  ink: "#17181c",
  muted: "#50555f",
  faint: "#5a5f69",
  selection: "#1a5cc030",
  good: "#16a34a",
  bad: "#e5383b",
  green: "#116b3c",
  red: "#b92525",
  yellow: "#855200",
  blue: "#1a4f9e",
  magenta: "#6b3fb0",
  cyan: "#0e6874",
};

const dark = {
  canvas: "#0f1012",
  panel: "#141518",
  line: "#25272c",
  ink: "#dcdee3",
  muted: "#a9adb6",
  faint: "#999ea8",
  selection: "#78b4ff38",
  good: "#3fb97a",
  bad: "#f85f5f",
  green: "#56c993",
  red: "#ff8585",
  yellow: "#f0bb55",
  blue: "#9cc4f5",
  magenta: "#c0aaf0",
  cyan: "#7ccbd6",
};

/** For Monaco and xterm, which take plain hex colours and can't read the style sheet's. */
export const PALETTES: Record<Theme, typeof light> = { light, dark };
