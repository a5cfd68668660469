import type { Cache } from "../ports/cache.ts";
import type { Blobs } from "../ports/workspace.ts";
import { blobId } from "./blob-id.ts";

/** For work that needs no database, such as `proofloop prove`. */
export function memoryBlobs(): Blobs {
  const held = new Map<string, Buffer>();
  return {
    async put(bytes) {
      const id = blobId(bytes);
      held.set(id, bytes);
      return id;
    },
    async get(id) {
      const bytes = held.get(id);
      if (!bytes) throw new Error(`Blob ${id} is missing.`);
      return bytes;
    },
  };
}

export function memoryCache(): Cache {
  const held = new Map<string, string>();
  return {
    get: async (key) => held.get(key) ?? null,
    set: async (key, value) => void held.set(key, value),
  };
}
