import { createHash } from "node:crypto";
import { z } from "zod";
import { check, Rejection } from "./format.ts";
import type { SeenImage, StandInOptions } from "./script.ts";

const MOST_IMAGES = 100;
const MOST_BASE64_BYTES = 10 * 1024 * 1024;
/** Once a request holds more than this many, each must be smaller. */
const MANY_IMAGES = 20;
const IMAGE_CHARACTERS = 6400;

const WHOLE_FILES = new Map([
  ["image/png", /^\x89PNG.*IEND.{4}$/s],
  ["image/jpeg", /^\xff\xd8\xff.*\xff\xd9/s],
  ["image/gif", /^GIF8.*;$/s],
  ["image/webp", /^RIFF.{4}WEBP/s],
]);

/** Nothing here can fetch an image, so only a data URL will do. */
export const ImageUrl = z
  .string()
  .regex(/^data:[^;,]+;base64,/, "Invalid image URL")
  .transform(
    (url): SeenImage => ({ mediaType: url.slice(5, url.indexOf(";")), data: url.slice(url.indexOf(",") + 1) }),
  );

function refusalOfBlind({ dialect }: StandInOptions): Rejection {
  if (dialect === "llamacpp") return new Rejection("image input is not supported - hint: provide the mmproj", 500);
  if (dialect === "openrouter") return new Rejection("No endpoints found that support image input", 404);
  return new Rejection("this model does not support image input");
}

export function checkImages(images: SeenImage[], options: StandInOptions): SeenImage[] {
  if (options.blind && images.length > 0) throw refusalOfBlind(options);
  check(images.length <= MOST_IMAGES, `too many images: ${images.length} > ${MOST_IMAGES}`);
  const longestSide = images.length > MANY_IMAGES ? 2000 : 8000;
  for (const { mediaType, data } of images) {
    check(data.length <= MOST_BASE64_BYTES && z.base64().safeParse(data).success, "image: invalid base64 data");
    const bytes = Buffer.from(data, "base64");
    check(WHOLE_FILES.get(mediaType)?.test(bytes.toString("latin1")), `Could not process image as ${mediaType}`);
    const side = mediaType === "image/png" ? Math.max(bytes.readUInt32BE(16), bytes.readUInt32BE(20)) : 0;
    check(side <= longestSide, `At least one of the image dimensions exceed max allowed size: ${longestSide} pixels`);
  }
  return images;
}

/** Stands for an image in a prompt, at about the tokens that a large one costs. */
export function imageInPrompt({ data }: { data: string }): string {
  return createHash("sha1").update(data).digest("hex").padEnd(IMAGE_CHARACTERS);
}
