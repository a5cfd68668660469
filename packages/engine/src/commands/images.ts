import { type Image, type ImageType, type ImageUpload, Problem } from "../protocol/index.ts";
import { blobId } from "../support/blob-id.ts";

const SIGNATURES: Record<ImageType, RegExp> = {
  "image/png": /^\x89PNG/,
  "image/jpeg": /^\xff\xd8\xff/,
  "image/gif": /^GIF8/,
  "image/webp": /^RIFF.{4}WEBP/s,
};

/** A provider refuses an image that is not of its stated type, and would then refuse the conversation for good. */
export function readImages(uploads: ImageUpload[] = []): { images: Image[] | undefined; blobs: Buffer[] } {
  const read = uploads.map(({ mediaType, data }, place) => {
    const bytes = Buffer.from(data, "base64");
    if (SIGNATURES[mediaType].test(bytes.toString("latin1", 0, 12))) return { mediaType, bytes };
    throw new Problem("invalid_input", `images.${place} is not ${mediaType}. Give its bytes and its real mediaType.`);
  });
  const images = read.map(({ mediaType, bytes }) => ({ mediaType, blob: blobId(bytes) }));
  return { images: images.length > 0 ? images : undefined, blobs: read.map(({ bytes }) => bytes) };
}
