import { ImageType, type ImageUpload, MAX_IMAGES, MAX_TEXT_CHARACTERS } from "@proofloop/engine/protocol";
import { useMutation } from "@tanstack/react-query";
import { z } from "zod";
import { useDraft, useDraftText } from "../../client/drafts.ts";
import { scaleImage } from "./scale-image.ts";

/** A request's body may be 1 MB, of which some is kept for its other fields. */
const PROMPT_BYTES = 1_000_000;
const IMAGES_BYTES = 880_000;

const Images = z.array(z.object({ mediaType: ImageType, data: z.string() }));

/** What a person is writing to an agent. */
export interface Prompt {
  text: string;
  images: ImageUpload[];
  isAttaching: boolean;
  /** Why the last image could not be attached. */
  fault: Error | null;
  setText(text: string): void;
  attach(files: File[]): void;
  detach(place: number): void;
  /** Takes out what was sent. What has been added since stays. */
  clear(sent: { text: string; images: number }): void;
}

function bytesOf(images: ImageUpload[]): number {
  return images.reduce((sum, { data }) => sum + data.length, 0);
}

export function requireSendable({ text, images }: Prompt): void {
  if (text.length > MAX_TEXT_CHARACTERS)
    throw new Error(`The text is over ${MAX_TEXT_CHARACTERS.toLocaleString("en")} characters. Shorten it.`);
  if (new Blob([JSON.stringify(text)]).size + bytesOf(images) > PROMPT_BYTES)
    throw new Error("The text and its images are over 1 MB together. Shorten the text, or remove an image.");
}

export function usePrompt(key: string): Prompt {
  const [text, changeText] = useDraftText(key);
  const [images, changeImages] = useDraft(`${key}:images`, Images);
  const keep = (change: (now: ImageUpload[]) => ImageUpload[]): ImageUpload[] => {
    let kept: ImageUpload[] = [];
    changeImages((now) => {
      kept = change(now ?? []);
      return kept.length > 0 ? kept : null;
    });
    return kept;
  };
  const attaching = useMutation({
    // One paste waits for the one before, or both would count on the same room.
    scope: { id: key },
    async mutationFn(files: File[]) {
      let held = keep((now) => now);
      for (const file of files) {
        if (held.length >= MAX_IMAGES) throw new Error(`A message takes ${MAX_IMAGES} images. Remove one first.`);
        // Each leaves room for another, until the last.
        const image = await scaleImage(file, (IMAGES_BYTES - bytesOf(held)) / (held.length < MAX_IMAGES - 1 ? 2 : 1));
        held = keep((now) => [...now, image]);
      }
    },
  });
  return {
    text,
    images: images ?? [],
    isAttaching: attaching.isPending,
    fault: attaching.error,
    setText(next) {
      if (attaching.isError) attaching.reset();
      changeText(() => next);
    },
    attach: attaching.mutate,
    detach(place) {
      if (attaching.isError) attaching.reset();
      keep((now) => now.toSpliced(place, 1));
    },
    clear(sent) {
      if (attaching.isError) attaching.reset();
      changeText((now) => (now.startsWith(sent.text) ? now.slice(sent.text.length) : now));
      keep((now) => now.slice(sent.images));
    },
  };
}
