import { ImagePlus, X } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { IconButton } from "../button.tsx";
import { Spinner } from "../state.tsx";
import type { Prompt } from "./use-prompt.ts";

export function Attachments({ prompt }: { prompt: Prompt }): ReactNode {
  if (prompt.images.length === 0) return null;
  return (
    <ul aria-label="Attached images" className="flex flex-wrap gap-2 px-3 pb-1">
      {[...prompt.images.entries()].map(([place, { mediaType, data }]) => (
        <li key={place} className="relative">
          <img
            src={`data:${mediaType};base64,${data}`}
            alt={`Attachment ${place + 1}`}
            className="h-14 w-18 rounded-md border border-edge object-cover"
          />
          <IconButton
            label={`Remove attachment ${place + 1}`}
            className="absolute -top-1.5 -right-1.5 rounded-full! border border-edge bg-raised"
            onClick={() => prompt.detach(place)}
          >
            <X className="size-3!" />
          </IconButton>
        </li>
      ))}
    </ul>
  );
}

export function AttachButton({ prompt }: { prompt: Prompt }): ReactNode {
  const chooser = useRef<HTMLInputElement>(null);
  return (
    <>
      <IconButton label="Attach an image" onClick={() => chooser.current?.click()}>
        {prompt.isAttaching ? <Spinner /> : <ImagePlus />}
      </IconButton>
      <input
        ref={chooser}
        type="file"
        accept="image/*"
        multiple
        hidden
        onChange={({ target }) => {
          prompt.attach([...(target.files ?? [])]);
          target.value = "";
        }}
      />
    </>
  );
}
