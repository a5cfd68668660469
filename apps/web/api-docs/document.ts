import { z } from "zod";
import { read } from "../client/rest.ts";
import type { Schema } from "./schema.ts";

const JsonSchema = z.custom<Schema>((value) => typeof value === "object" && value !== null);
const Content = z.record(z.string(), z.object({ schema: JsonSchema }));
export type Content = z.infer<typeof Content>;

const Described = z.object({
  operationId: z.string(),
  tags: z.array(z.string()),
  summary: z.string(),
  security: z.array(z.unknown()),
  parameters: z.array(
    z.object({
      name: z.string(),
      in: z.string(),
      required: z.boolean().default(false),
      description: z.string().optional(),
      schema: JsonSchema,
    }),
  ),
  requestBody: z.object({ content: Content }).optional(),
  responses: z.record(z.string(), z.object({ content: Content.optional() })),
});
export type Operation = z.infer<typeof Described> & { method: string; path: string };

/** As much of OpenAPI as our own document uses. */
const Document = z.object({
  tags: z.array(z.object({ name: z.string() })),
  paths: z.record(z.string(), z.record(z.string(), Described)),
  components: z.object({ responses: z.object({ Error: z.object({ content: Content }) }) }),
});

export interface Reference {
  groups: { name: string; operations: Operation[] }[];
  error: Content;
}

export async function readReference(): Promise<Reference> {
  const { tags, paths, components } = await read("/openapi.json", Document);
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, described]) => ({ ...described, path, method: method.toUpperCase() })),
  );
  return {
    groups: tags.map(({ name }) => ({
      name,
      operations: operations.filter((operation) => operation.tags.includes(name)),
    })),
    error: components.responses.Error.content,
  };
}
