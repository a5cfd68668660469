import { z } from "zod";
import type { Connection } from "../ports/models.ts";
import { clientOptions } from "./network.ts";

const Loaded = z.object({ models: z.array(z.object({ name: z.string(), context_length: z.int().positive() })) });

/** Ollama lists a model with its tag, and takes a name without one as `latest`. */
export function isSameOllamaModel(listed: string, id: string): boolean {
  return listed === id || listed === `${id}:latest`;
}

/** Other servers' names seldom all have a tag. Ollama's cloud models are never loaded, and have their whole window. */
export function mayBeLoadedByOllama(listed: { id: string }[], id: string): boolean {
  return listed.length > 0 && listed.every((model) => model.id.includes(":")) && !/[:-]cloud$/.test(id);
}

/**
 * The window that Ollama has loaded a model with, which its compatible routes never tell. Null while it isn't loaded.
 * Throws for any other server.
 */
export async function loadedWindow(connection: Connection, id: string, signal: AbortSignal): Promise<number | null> {
  const url = `${connection.url.replace(/\/v1\/*$/, "")}/api/ps`;
  const headers = new Headers(connection.key === null ? {} : { authorization: `Bearer ${connection.key}` });
  const response = await clientOptions(connection).fetch(url, { method: "GET", headers, signal });
  const { models } = Loaded.parse(await response.json());
  return models.find(({ name }) => isSameOllamaModel(name, id))?.context_length ?? null;
}
