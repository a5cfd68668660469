import type { ImageUpload } from "@proofloop/engine/protocol";

/** Providers scale anything larger down to this. */
const LONGEST_SIDE = 1568;
const LARGEST_FILE_BYTES = 30_000_000;
const SCALES = [1, 0.75, 0.5, 0.35];
/** PNG keeps a screenshot's text sharp. WebP would be smaller than JPEG, but local servers can't read it. */
const ENCODINGS = [
  ["image/png", 1],
  ["image/jpeg", 0.85],
  ["image/jpeg", 0.6],
] as const;

function draw(picture: ImageBitmap, scale: number): HTMLCanvasElement {
  const canvas = document.createElement("canvas");
  canvas.width = Math.max(1, Math.round(picture.width * scale));
  canvas.height = Math.max(1, Math.round(picture.height * scale));
  const context = canvas.getContext("2d");
  if (!context) throw new Error("This browser does not let the page draw images, so none can be attached.");
  // JPEG would make what is transparent black.
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.imageSmoothingQuality = "high";
  context.drawImage(picture, 0, 0, canvas.width, canvas.height);
  return canvas;
}

/** Draws an image anew in at most `room` characters of base 64, which also leaves a photo's place and time behind. */
export async function scaleImage(file: File, room: number): Promise<ImageUpload> {
  if (file.size > LARGEST_FILE_BYTES) throw new Error(`${file.name} is over 30 MB. Attach a smaller copy.`);
  const picture = await createImageBitmap(file).catch(() => {
    throw new Error(`${file.name} can't be read as an image. Attach a PNG, JPEG, WebP or GIF.`);
  });
  try {
    const fit = Math.min(1, LONGEST_SIDE / Math.max(picture.width, picture.height));
    for (const scale of SCALES) {
      const canvas = draw(picture, fit * scale);
      for (const [mediaType, quality] of ENCODINGS) {
        const [, data] = canvas.toDataURL(mediaType, quality).split(",");
        if (data && data.length <= room) return { mediaType, data };
        // Each try takes tens of milliseconds, and typing must get its turn.
        await new Promise((resolve) => setTimeout(resolve));
      }
    }
  } finally {
    picture.close();
  }
  throw new Error(`${file.name} does not fit in the 1 MB that a message may take. Crop it, or remove another image.`);
}
