import { z } from "zod";
import { ImageType } from "../../protocol/index.ts";

/** A text, or a list of parts. Those of a kind that has no counterpart with other providers are passed over. */
export function partsOf<Part>(part: z.ZodType<Part>): z.ZodType<Part[]> {
  return z
    .union([z.string().transform((text) => [{ type: "text", text }]), z.array(z.unknown())])
    .nullish()
    .transform((parts) => parts?.flatMap((each) => part.safeParse(each).data ?? []) ?? []);
}

export const TextPart = z.object({ type: z.literal("text"), text: z.string() });
export const ImagePart = z.object({
  type: z.literal("image"),
  source: z.object({ media_type: ImageType, data: z.base64() }),
});

/** A message's content in Anthropic's format, which Claude Code's output has too. */
export const Content = partsOf(
  z.discriminatedUnion("type", [
    TextPart,
    ImagePart,
    z.object({ type: z.literal("tool_use"), id: z.string(), name: z.string(), input: z.unknown() }),
    z.object({
      type: z.literal("tool_result"),
      tool_use_id: z.string(),
      content: partsOf(z.union([TextPart, ImagePart])),
      is_error: z.boolean().nullish(),
    }),
  ]),
);
export type Content = z.infer<typeof Content>;

export function textOf(content: Content): string {
  return content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n\n");
}
