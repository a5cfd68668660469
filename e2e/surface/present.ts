import { HookPoint, publicEventData, toolInputs } from "@proofloop/engine/protocol";
import { Command } from "commander";
import { z } from "zod";
import { agentCore } from "../../apps/cli/src/library/index.ts";
import { addAnswerCommands } from "../../apps/cli/src/usage/answers.ts";
import { addServerCommands } from "../../apps/cli/src/usage/server.ts";
import { addWorkCommands } from "../../apps/cli/src/usage/work.ts";
import { Settings } from "../../apps/worker/src/settings.ts";

/** The names that outside programs rely on, by the place that has them. A field that must be sent ends in `!`. */
export type Surface = Record<string, string[]>;

type Schema = z.core.JSONSchema.JSONSchema;

const Content = z.object({ content: z.record(z.string(), z.object({ schema: z.custom<Schema>() })).default({}) });
const Operation = z.object({
  parameters: z.array(z.object({ name: z.string() })),
  requestBody: Content.optional(),
  responses: z.record(z.string(), Content),
});
const Document = z.object({ paths: z.record(z.string(), z.record(z.string(), Operation)) });

function fieldsOf(schema: Schema | boolean, path: string, isSent: boolean): string[] {
  if (typeof schema === "boolean") return [];
  const { properties = {}, required = [], items = [], anyOf = [], oneOf = [], enum: choices = [schema.const] } = schema;
  return [
    ...choices.flatMap((choice) => (choice === undefined ? [] : `${path}=${choice}`)),
    ...[...anyOf, ...oneOf, items].flat().flatMap((each) => fieldsOf(each, path, isSent)),
    ...Object.entries(properties).flatMap(([name, field]) => {
      const place = path ? `${path}.${name}` : name;
      return [place, ...(isSent && required.includes(name) ? [`${place}!`] : []), ...fieldsOf(field, place, isSent)];
    }),
  ];
}

function routes(openApi: unknown): [string, string[]][] {
  const bodyOf = (body: z.infer<typeof Content> | undefined, isSent: boolean): string[] =>
    Object.values(body?.content ?? {}).flatMap(({ schema }) => fieldsOf(schema, "", isSent));
  return Object.entries(Document.parse(openApi).paths).flatMap(([path, methods]) =>
    Object.entries(methods).flatMap(([method, { parameters, requestBody, responses }]): [string, string[]][] => {
      const route = `${method.toUpperCase()} ${path}`;
      const { default: _error, ...answers } = responses;
      return [
        [`${route} takes`, [...parameters.map(({ name }) => `?${name}`), ...bodyOf(requestBody, true)]],
        ...Object.entries(answers).map(([status, body]): [string, string[]] => [
          `${route} gives ${status}`,
          bodyOf(body, false),
        ]),
      ];
    }),
  );
}

function commands(command: Command, above = ""): [string, string[]][] {
  const name = `${above} ${command.name()}`.trim();
  const flags = command.options.flatMap(({ short, long }) => [short ?? [], long ?? []].flat());
  return [[name, flags], ...command.commands.flatMap((below) => commands(below, name))];
}

export function presentSurface(openApi: unknown): Surface {
  const program = new Command("proofloop");
  for (const add of [addWorkCommands, addAnswerCommands, addServerCommands]) add(program);
  const places: [string, string[]][] = [
    ...routes(openApi),
    ...commands(program),
    ...Object.entries(toolInputs).map(([name, input]): [string, string[]] => [
      `tool ${name}`,
      fieldsOf(z.toJSONSchema(input, { io: "input" }), "", true),
    ]),
    ...Object.entries(publicEventData).map(([type, data]): [string, string[]] => [
      `event ${type}`,
      fieldsOf(z.toJSONSchema(data), "", false),
    ]),
    ["settings", Object.keys(Settings.shape)],
    ["hook points", HookPoint.options],
    [
      "agentCore",
      [agentCore, Object.getPrototypeOf(agentCore)]
        .flatMap(Object.getOwnPropertyNames)
        .filter((name) => !/^(_|constructor$)/.test(name)),
    ],
  ];
  return Object.fromEntries(places.map(([place, names]) => [place, [...new Set(names)].sort()]));
}
