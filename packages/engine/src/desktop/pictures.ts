import { createHash } from "node:crypto";
import { DesktopFault } from "./fault.ts";

const LONGEST_SIDE = 4096;
const PNG_SIZE_AT = 16;

/** Four bytes a pixel: red, green, blue and one that does not count. */
export interface Picture {
  width: number;
  height: number;
  data: Buffer;
}

export function blankPicture(width: number, height: number): Picture {
  if (Math.max(width, height) > LONGEST_SIDE || Math.min(width, height) < 1)
    throw new DesktopFault(`The picture is ${width}×${height} pixels, and a side may have 1 to ${LONGEST_SIDE}.`);
  return { width, height, data: Buffer.alloc(width * height * 4, 255) };
}

export function printOf(content: Buffer | string): string {
  return createHash("sha1").update(content).digest("base64url").slice(0, 12);
}

export async function toPng({ width, height, data }: Picture): Promise<Buffer> {
  const { PNG } = (await import("pngjs")).default;
  // Flat colours pack well with no filter, which is most of the work.
  const png = new PNG({ filterType: 0, deflateLevel: 4, deflateStrategy: 0 });
  const opaque = Buffer.from(data);
  for (let at = 3; at < opaque.length; at += 4) opaque[at] = 255;
  const pieces: Buffer[] = [];
  Object.assign(png, { width, height, data: opaque }).pack();
  await new Promise((resolve, reject) =>
    png
      .on("data", (piece) => pieces.push(piece))
      .on("end", resolve)
      .on("error", reject),
  );
  return Buffer.concat(pieces);
}

/** On white, of the given size. */
async function fromPng(bytes: Buffer, size: Picture): Promise<Picture> {
  const { PNG } = (await import("pngjs")).default;
  const { width, height, data } = PNG.sync.read(bytes);
  const picture = blankPicture(size.width, size.height);
  for (let row = 0; row < height; row++)
    data.copy(picture.data, row * size.width * 4, row * width * 4, (row + 1) * width * 4);
  return picture;
}

/** The second, faded, with each pixel that differs from the first in red. */
export async function difference(one: Buffer, other: Buffer): Promise<{ png: Buffer; pixels: number; share: number }> {
  // The sizes are judged before anything is unpacked, since a sandbox made the files.
  const longest = (at: number): number => Math.max(one.readUInt32BE(at), other.readUInt32BE(at));
  const marked = blankPicture(longest(PNG_SIZE_AT), longest(PNG_SIZE_AT + 4));
  const { width, height } = marked;
  const [before, after] = [await fromPng(one, marked), await fromPng(other, marked)];
  const { default: pixelmatch } = await import("pixelmatch");
  const pixels = pixelmatch(after.data, before.data, marked.data, width, height, { threshold: 0.02, alpha: 0.2 });
  return { png: await toPng(marked), pixels, share: pixels / (width * height) };
}
