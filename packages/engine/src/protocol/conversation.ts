import { z } from "zod";
import { BlobId } from "./blob-id.ts";
import { Provider } from "./providers.ts";

export const ModelRef = z.object({ provider: Provider, id: z.string() });
export type ModelRef = z.infer<typeof ModelRef>;

export function modelName({ provider, id }: ModelRef): string {
  return `${provider}/${id}`;
}

/** The tour's model, which recites a script and reaches no provider. */
export const TOUR_MODEL: ModelRef = { provider: "tour", id: "scripted" };

export function isScripted({ provider }: ModelRef): boolean {
  return provider === TOUR_MODEL.provider;
}

/** US dollars per token. Good for estimates; a reply's exact cost comes with the reply. */
export const Rates = z.object({
  input: z.number(),
  output: z.number(),
  cacheRead: z.number(),
  cacheWrite: z.number(),
});
export type Rates = z.infer<typeof Rates>;

/** The four counts don't overlap, whichever way the provider reports them. */
export const Usage = z.object({
  input: z.number(),
  cacheRead: z.number(),
  cacheWrite: z.number(),
  output: z.number(),
});
export type Usage = z.infer<typeof Usage>;

export const NO_USAGE: Usage = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };

/** What one wire format needs back untouched. Other formats ignore it. */
export const Opaque = z.object({ format: z.string(), value: z.json() });
export type Opaque = z.infer<typeof Opaque>;

export const ToolCallBlock = z.object({
  type: z.literal("tool_call"),
  id: z.string(),
  name: z.string(),
  /** As the model wrote it, which may not be JSON. */
  arguments: z.string(),
  opaque: Opaque.optional(),
});
export type ToolCallBlock = z.infer<typeof ToolCallBlock>;

export const Block = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), text: z.string(), opaque: Opaque.optional() }),
  z.object({ type: z.literal("reasoning"), text: z.string(), opaque: Opaque.optional() }),
  ToolCallBlock,
]);
export type Block = z.infer<typeof Block>;

/** What a model has said, without its reasoning and its calls. */
export function textOf(blocks: Block[]): string {
  return blocks.flatMap((block) => (block.type === "text" ? block.text : [])).join("\n");
}

export const Reply = z.object({
  blocks: z.array(Block),
  /** Only a `complete` reply is acted on: a tool call that was cut off can look whole. */
  stop: z.enum(["complete", "cut_off", "refused"]),
  usage: Usage,
  /** US dollars, or null when the model has no known price. */
  cost: z.number().nullable(),
});
export type Reply = z.infer<typeof Reply>;

export const ImageType = z.enum(["image/png", "image/jpeg", "image/webp", "image/gif"]);
export type ImageType = z.infer<typeof ImageType>;

/** An image that a person gave, or a screenshot. Its bytes are a blob of the run. */
export const Image = z.object({ blob: BlobId, mediaType: ImageType });
export type Image = z.infer<typeof Image>;

export type Entry =
  | { role: "user"; text: string; images?: Image[]; isScreenshot?: true }
  | { role: "assistant"; blocks: Block[] }
  /** `index` counts the tool calls of the assistant entry before it, since providers' ids can repeat. */
  | { role: "tool"; index: number; text: string; isError: boolean };

export const ToolOffer = z.object({
  name: z.string(),
  description: z.string(),
  inputSchema: z.record(z.string(), z.json()),
});
export type ToolOffer = z.infer<typeof ToolOffer>;

export const Effort = z.enum(["low", "medium", "high"]);
export type Effort = z.infer<typeof Effort>;
