import { createHash } from "node:crypto";
import type { Connection } from "../ports/models.ts";

/** Keys and URLs are pasted, often with white space around them. */
export function trimmed(connection: Connection): Connection {
  return { ...connection, url: connection.url.trim(), key: connection.key?.trim() || null };
}

/** Tells connections apart, by their API keys too, without holding one. */
export function identityOf(connection: Connection): string {
  return createHash("sha256").update(JSON.stringify(connection)).digest("base64");
}

/** What is wrong with a connection before it is even tried. */
export function flawOf({ url, key }: Connection): string | null {
  const parsed = URL.parse(url);
  if (!parsed || !/^https?:$/.test(parsed.protocol))
    return "The model server's URL must start with http:// or https://.";
  if (parsed.username || parsed.password || parsed.search || parsed.hash)
    return "The model server's URL can hold no user name, password, query or fragment. Give a key as the API key.";
  if (key !== null && !/^[!-~]+$/.test(key))
    return "The API key holds a space, a line break or a character that no key has. Copy it again.";
  return null;
}
