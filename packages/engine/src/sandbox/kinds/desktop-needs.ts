import { existsSync } from "node:fs";

/** An image has this label to say that it holds the programs. */
export const DESKTOP_LABEL = "proofloop.desktop";

/** Each with its package in Debian. Without Tesseract a screenshot only lacks its text. */
const PROGRAMS = {
  Xvnc: "tigervnc-standalone-server",
  setxkbmap: "x11-xkb-utils",
  openbox: "openbox",
  xterm: "xterm",
  chromium: "chromium",
};

export function missingOnHost(): string | null {
  const isSeen = (program: string): boolean =>
    ["/usr/bin", "/usr/local/bin"].some((folder) => existsSync(`${folder}/${program}`));
  const missing = Object.entries(PROGRAMS).filter(([program]) => !isSeen(program));
  if (missing.length === 0) return null;
  const [programs, packages] = [missing.map(([program]) => program), missing.map(([, name]) => name)];
  return `A desktop needs ${programs.join(", ")}. On Debian: \`apt install ${packages.join(" ")} tesseract-ocr\`.`;
}

export function missingInImage(image: string): string {
  return `The image ${image} has no desktop. Build docker/desktop.Dockerfile, and name it in PROOFLOOP_SANDBOX_IMAGE.`;
}
