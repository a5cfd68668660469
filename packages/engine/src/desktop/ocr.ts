import type { Sandbox } from "../ports/sandbox.ts";
import { blankPicture, type Picture, toPng } from "./pictures.ts";

const LIMIT_MS = 30_000;
const MOST_BYTES = 20_000;

/** Tesseract reads dark on light. So each row's commonest shade becomes white, which undoes dark themes and inverse bars. */
function inked({ width, height, data }: Picture): Picture {
  const page = blankPicture(width, height);
  const shadeAt = (at: number): number => ((data[at] ?? 0) + 2 * (data[at + 1] ?? 0) + (data[at + 2] ?? 0)) >> 2;
  for (let row = 0; row < data.length; row += width * 4) {
    const counts = new Uint16Array(256);
    for (let at = row; at < row + width * 4; at += 4) counts[shadeAt(at)] = (counts[shadeAt(at)] ?? 0) + 1;
    const paper = counts.indexOf(Math.max(...counts));
    for (let at = row; at < row + width * 4; at += 4) {
      const shade = 255 - Math.abs(shadeAt(at) - paper);
      page.data[at] = page.data[at + 1] = page.data[at + 2] = shade;
    }
  }
  return page;
}

/** The text in a picture. Null where Tesseract is missing, or fails. */
export async function textIn(sandbox: Sandbox, picture: Picture): Promise<string | null> {
  const sent = (await toPng(inked(picture))).toString("base64");
  // Layout 6 reads one block, line by line, which keeps a terminal's rows whole. Its threads cost more than they give.
  const line = `head -c ${sent.length} | base64 -d | tesseract stdin stdout --psm 6 --dpi 96`;
  const program = await sandbox.startProgram(line, { OMP_THREAD_LIMIT: "1" });
  const limit = setTimeout(program.stop, LIMIT_MS);
  program.write(sent);
  let read = Buffer.alloc(0);
  for await (const piece of program.output)
    read = Buffer.concat([read, piece], Math.min(MOST_BYTES, read.length + piece.length));
  clearTimeout(limit);
  return (await program.stop()).exitCode === 0 ? read.toString().trim() : null;
}
