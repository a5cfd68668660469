import { LRUCache } from "lru-cache";
import type { Connection, ModelFailure, ModelRequest } from "../ports/models.ts";
import type { Entry } from "../protocol/index.ts";
import { faultOf, quote } from "./faults.ts";

const REMEMBERED_MS = 60 * 60_000;
/** A server from before images complains that a message's content is not a string. */
const ABOUT_IMAGES = /image|\bvision|multi.?modal|content\b.{0,40}\bstring/i;

function blobsIn(entries: readonly Entry[]): string[] {
  return entries.flatMap((entry) => (entry.role === "user" && entry.images) || []).map(({ blob }) => blob);
}

interface ImageRefusals {
  /** The request less the images that its model has refused. Each then goes as a note. */
  without(connection: Connection, request: ModelRequest): ModelRequest;
  /** Null unless the error is a refusal of this request's images. */
  learn(connection: Connection, request: ModelRequest, error: unknown): ModelFailure | null;
}

/**
 * No list says which models can see, so each is tried. A refusal is kept for its own conversation alone: it may be one
 * damaged image's fault, which must not blind the model for everyone.
 */
export function createImageRefusals(): ImageRefusals {
  const refused = new LRUCache<string, string[]>({ max: 1000, ttl: REMEMBERED_MS, updateAgeOnGet: true });
  const keyOf = ({ url }: Connection, { model, cacheKey }: ModelRequest): string => `${url} ${model.id} ${cacheKey}`;
  return {
    without(connection, request) {
      const blobs = refused.get(keyOf(connection, request));
      if (!blobs) return request;
      return { ...request, images: new Map([...(request.images ?? [])].filter(([blob]) => !blobs.includes(blob))) };
    },
    learn(connection, request, error) {
      const { entries, images, model } = request;
      const fault = faultOf(error);
      const sent = blobsIn(entries).filter((blob) => images?.has(blob));
      if (!fault || sent.length === 0 || fault.status === 429) return null;
      if (fault.status !== 413 && !ABOUT_IMAGES.test(fault.signs.replaceAll(model.id, ""))) return null;
      // Those that a reply has followed were taken once, so the newer ones are suspected first.
      const answered = blobsIn(entries.slice(0, entries.findLastIndex(({ role }) => role === "assistant") + 1));
      const untried = sent.filter((blob) => !answered.includes(blob));
      const key = keyOf(connection, request);
      refused.set(key, [...(refused.get(key) ?? []), ...(untried.length > 0 ? untried : sent)]);
      const said = quote(fault.message, connection.key);
      const message = `${model.id} did not take an image, and gets a note in its place. Describe it, or choose another model. It said: ${said}`;
      return { kind: "transient", message, retryAfterMs: 0, isAdjusted: true };
    },
  };
}
