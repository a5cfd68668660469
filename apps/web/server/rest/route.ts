import type { Engine } from "@proofloop/engine/api";
import { parseInput, type User } from "@proofloop/engine/protocol";
import { z } from "zod";
import { getHost } from "../host.ts";
import { readBody } from "./body.ts";

/** All that is known of a route. The dispatcher and the OpenAPI document are both made from it. */
interface Description<Body extends z.ZodType, Query extends z.ZodObject> {
  /** The method, and the path after `/api`, as in `GET /batches/{id}`. */
  is: `${"GET" | "POST" | "PUT" | "PATCH" | "DELETE"} /${string}`;
  summary: string;
  body?: Body;
  maxBodyBytes?: number;
  /** For a change of settings, in which null unsets a field and does not count as absent. */
  keepsNulls?: boolean;
  query?: Query;
  /** Request headers that it honours, each with its meaning. */
  headers?: Record<string, string>;
  /** What it answers with: the schema of a JSON body, or another media type. */
  gives: Partial<Record<200 | 201 | 202, z.ZodType | string>>;
}

/** The path's `{id}`, `{agent}`, `{part}` and `{name}`. One that the route doesn't have is empty. */
interface PathValues {
  id: string;
  agent: string;
  part: string;
  name: string;
}

interface Call<Body extends z.ZodType, Query extends z.ZodObject> extends PathValues {
  engine: Engine;
  request: Request;
  body: z.output<Body>;
  query: z.output<Query>;
}

export interface Route extends Description<z.ZodType, z.ZodObject> {
  isOpen: boolean;
  handle(request: Request, path: PathValues): Promise<Response>;
}

/** For a route that has nothing to tell. */
export const Nothing = z.object({});

/** A handler gives a whole response, or a value to send as JSON with the route's first status. */
async function respond<Body extends z.ZodType, Query extends z.ZodObject>(
  { body, query, gives, maxBodyBytes, keepsNulls }: Description<Body, Query>,
  { request, path }: { request: Request; path: PathValues },
  handle: (call: Call<Body, Query>) => Promise<unknown>,
): Promise<Response> {
  const call = {
    engine: getHost().engine,
    request,
    ...path,
    body: body && (await readBody(request, body, { maxBytes: maxBodyBytes, keepsNulls })),
    query: query && parseInput(query, Object.fromEntries(new URL(request.url).searchParams), "The query"),
  };
  const result = await handle(call as Call<Body, Query>);
  return result instanceof Response ? result : Response.json(result ?? {}, { status: Number(Object.keys(gives)[0]) });
}

/** A route that anyone may call. */
export function openRoute<Body extends z.ZodType, Query extends z.ZodObject>(
  description: Description<Body, Query>,
  handle: (call: Call<Body, Query>) => Promise<unknown>,
): Route {
  return { ...description, isOpen: true, handle: (request, path) => respond(description, { request, path }, handle) };
}

/** A route for a signed-in caller. The engine checks what that caller may see and do. */
export function route<Body extends z.ZodType, Query extends z.ZodObject>(
  description: Description<Body, Query>,
  handle: (call: Call<Body, Query> & { user: User }) => Promise<unknown>,
): Route {
  return {
    ...description,
    isOpen: false,
    async handle(request, path) {
      const user = await getHost().authenticate(request);
      return respond(description, { request, path }, (call) => handle({ ...call, user }));
    },
  };
}

export const IDEMPOTENT = {
  "Idempotency-Key": "Up to 255 characters. A repeat starts nothing, and gives the first answer.",
};

export function idempotencyKey({ headers }: Request): string | undefined {
  const Key = z.string().min(1).max(255).optional();
  return parseInput(Key, headers.get("idempotency-key") ?? undefined, "The Idempotency-Key header");
}
