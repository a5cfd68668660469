import { setTimeout } from "node:timers/promises";
import { isAtRest, type PublicEvent, Task } from "@proofloop/engine/protocol";
import { z } from "zod";

/** Each look costs the server several milliseconds, which it takes from the task that is waited for. */
const POLL_MS = 200;

/** The REST API as an outside program sees it. */
export interface Client {
  /** A GET, or with a body a POST. `path` follows `/api`. */
  request(path: string, body?: unknown, headers?: Record<string, string>): Promise<Response>;
  /** `line` is a method and a path, as in `DELETE /tokens/1`. Gives the status beside the JSON body's fields. */
  call(line: string, body?: unknown): Promise<{ httpStatus: number } & Record<string, unknown>>;
  /** Gives the task's id. */
  start(body: object): Promise<string>;
  task(id: string): Promise<Task>;
  answer(id: string, verb: "approve" | "reject" | "message" | "cancel" | "resume", body?: object): Promise<Task>;
  /** The task, once it has ended or waits for a person. */
  settled(id: string): Promise<Task>;
  /** Every event up to the task's end. */
  events(id: string, after?: number): Promise<PublicEvent[]>;
}

export async function* readEvents({ body }: Response): AsyncGenerator<PublicEvent> {
  let rest = "";
  for await (const piece of body?.pipeThrough(new TextDecoderStream()) ?? []) {
    const frames = (rest + piece).split("\n\n");
    rest = frames.pop() ?? "";
    for (const frame of frames.filter((text) => !text.startsWith(":"))) {
      const [, id, data] = /^id: (\d+)\ndata: ([^\n]*)$/.exec(frame) ?? [];
      if (!data) throw new Error(`Not a frame of the contract: ${frame}`);
      yield { id: Number(id), ...JSON.parse(data) };
    }
  }
}

export async function allEvents(response: Response): Promise<PublicEvent[]> {
  const events: PublicEvent[] = [];
  for await (const event of readEvents(response)) events.push(event);
  return events;
}

export function createClient(url: string, token: string): Client {
  const request: Client["request"] = (path, body, headers) =>
    fetch(`${url}/api${path}`, {
      method: body === undefined ? "GET" : "POST",
      headers: { authorization: `Bearer ${token}`, ...headers },
      body: typeof body === "string" ? body : JSON.stringify(body),
    });

  async function json(path: string, body?: object): Promise<unknown> {
    const response = await request(path, body, { accept: "application/json" });
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
    return response.json();
  }

  const task = async (id: string): Promise<Task> => Task.parse(await json(`/agent/status/${id}`));
  return {
    request,
    async call(line, body) {
      const [method, path] = line.split(" ");
      const headers = { authorization: `Bearer ${token}`, accept: "application/json" };
      const response = await fetch(`${url}/api${path}`, { method, headers, body: JSON.stringify(body) });
      return { ...z.looseObject({}).parse(await response.json()), httpStatus: response.status };
    },
    task,
    start: async (body) => z.object({ id: z.string() }).parse(await json("/agent/task", body)).id,
    answer: async (id, verb, body = {}) => Task.parse(await json(`/agent/task/${id}/${verb}`, body)),
    async settled(id) {
      for (; ; await setTimeout(POLL_MS)) {
        const now = await task(id);
        if (isAtRest(now.status)) return now;
      }
    },
    events: async (id, after = 0) =>
      allEvents(await request(`/agent/task/${id}/events`, undefined, { "last-event-id": String(after) })),
  };
}
