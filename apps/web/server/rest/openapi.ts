import { z } from "zod";
import { ErrorBody } from "./errors.ts";
import type { Route } from "./route.ts";

const PATH_MEANINGS: Record<string, string> = {
  agent: "The id of the agent's unit, percent-encoded.",
  name: "The skill's name.",
  part: "An id such as item-3.",
};

function schemaOf(schema: z.ZodType, io: "input" | "output"): z.core.JSONSchema.BaseSchema {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, {
    io,
    // Later releases add fields, so no client should be generated that refuses them.
    override: ({ jsonSchema }) =>
      void (jsonSchema.additionalProperties === false && delete jsonSchema.additionalProperties),
  });
  return rest;
}

function contentOf(shape: z.ZodType | string, io: "input" | "output"): object {
  return typeof shape === "string"
    ? { [shape]: { schema: { type: "string" } } }
    : { "application/json": { schema: schemaOf(shape, io) } };
}

function parametersOf({ is, query, headers = {} }: Route): object[] {
  const text = { type: "string" };
  return [
    ...[...is.matchAll(/\{(\w+)\}/g)].map(([, name = ""]) => ({
      name,
      in: "path",
      required: true,
      description: PATH_MEANINGS[name],
      schema: text,
    })),
    ...Object.entries(query?.shape ?? {}).map(([name, field]) => ({
      name,
      in: "query",
      schema: schemaOf(field, "input"),
    })),
    ...Object.entries(headers).map(([name, description]) => ({ name, in: "header", description, schema: text })),
  ];
}

function operationOf(route: Route, tag: string): object {
  const { is, summary, body, gives, isOpen } = route;
  const answers = Object.entries(gives).map(([status, shape]) => [
    status,
    { description: "Success", content: contentOf(shape, "output") },
  ]);
  return {
    operationId: is
      .toLowerCase()
      .replace(/\{(\w+)\}/g, "by-$1")
      .replace(/\W+(\w)/g, (_, letter: string) => letter.toUpperCase()),
    tags: [tag],
    summary,
    security: isOpen ? [] : [{ bearer: [] }],
    parameters: parametersOf(route),
    requestBody: body && { required: !body.safeParse({}).success, content: contentOf(body, "input") },
    responses: { ...Object.fromEntries(answers), default: { $ref: "#/components/responses/Error" } },
  };
}

export function openApiDocument(groups: Record<string, Route[]>): object {
  const paths: Record<string, object> = {};
  for (const [tag, routes] of Object.entries(groups)) {
    for (const route of routes) {
      const [method = "", path] = route.is.split(" ");
      paths[`/api${path}`] = { ...paths[`/api${path}`], [method.toLowerCase()]: operationOf(route, tag) };
    }
  }
  return {
    openapi: "3.1.0",
    info: { title: "Proofloop", version: "1", license: { name: "MIT", identifier: "MIT" } },
    tags: Object.keys(groups).map((name) => ({ name })),
    paths,
    components: {
      securitySchemes: {
        bearer: {
          type: "http",
          scheme: "bearer",
          description: "The owner's token, an API token, or the outside issuer's JWT.",
        },
      },
      responses: { Error: { description: "The cause and the fix.", content: contentOf(ErrorBody, "output") } },
    },
  };
}
