import { z } from "zod";

/** Git's object id of some bytes, which is also their key in the blob store. */
export const BlobId = z.string().regex(/^[0-9a-f]{40}$/);
