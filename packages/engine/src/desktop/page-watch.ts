import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { startOf } from "../protocol/index.ts";
import type { Message } from "./devtools.ts";

const MOST_ERRORS = 50;
const ERROR_CHARACTERS = 500;
const MOST_OPEN_REQUESTS = 2000;
const QUIET_MS = 300;
const MOST_WAIT_MS = 5000;
const POLL_MS = 25;

const Value = z.object({ value: z.unknown().optional(), description: z.string().optional() });
const event = <Name extends string, Shape extends z.ZodRawShape>(
  method: Name,
  shape: Shape,
): z.ZodObject<{ method: z.ZodLiteral<Name>; params: z.ZodObject<Shape> }> =>
  z.object({ method: z.literal(method), params: z.object(shape) });

const PageEvent = z.discriminatedUnion("method", [
  event("Runtime.consoleAPICalled", { type: z.enum(["error", "assert"]), args: z.array(Value) }),
  event("Runtime.exceptionThrown", { exceptionDetails: z.object({ text: z.string(), exception: Value.optional() }) }),
  event("Network.requestWillBeSent", {
    requestId: z.string(),
    type: z.string().optional(),
    request: z.object({ url: z.string() }),
  }),
  event("Network.responseReceived", { response: z.object({ url: z.string(), status: z.number() }) }),
  event("Network.loadingFinished", { requestId: z.string() }),
  event("Network.loadingFailed", { requestId: z.string(), errorText: z.string(), canceled: z.boolean().optional() }),
]);

/** The browser asks for this by itself, at a moment of its own choosing. */
const isIcon = (url: string): boolean => url.endsWith("/favicon.ico");
const wordsOf = ({ value, description }: z.infer<typeof Value>): string =>
  description ?? (typeof value === "object" ? "" : String(value ?? ""));

/** What goes wrong on a page, and whether it is still loading. */
export class PageWatch {
  errors: string[] = [];
  private readonly requests = new Map<string, string>();
  private activeAt = 0;

  hear(message: Message): void {
    const { data } = PageEvent.safeParse(message);
    if (data?.method.startsWith("Network.")) this.activeAt = Date.now();
    const error = data && this.follow(data);
    if (error) this.add(error);
  }

  forget(): void {
    this.errors = [];
    this.requests.clear();
  }

  /** Some pages never stop loading, so this gives up after a while. */
  async quiet(): Promise<void> {
    const began = Date.now();
    const isBusy = (): boolean => this.requests.size > 0 || Date.now() - Math.max(began, this.activeAt) < QUIET_MS;
    while (isBusy() && Date.now() - began < MOST_WAIT_MS) await sleep(POLL_MS);
  }

  /** Gives the error that the event tells of, if any. */
  private follow({ method, params }: z.infer<typeof PageEvent>): string | null {
    switch (method) {
      case "Runtime.consoleAPICalled":
        return `Console: ${params.args.map(wordsOf).join(" ")}`;
      case "Runtime.exceptionThrown": {
        const { text, exception = {} } = params.exceptionDetails;
        const [message, place = ""] = wordsOf(exception).split("\n");
        return `${text} ${message} ${place}`;
      }
      case "Network.requestWillBeSent":
        if (params.type !== "EventSource" && this.requests.size < MOST_OPEN_REQUESTS)
          this.requests.set(params.requestId, params.request.url.slice(0, ERROR_CHARACTERS));
        return null;
      case "Network.responseReceived": {
        const { status, url } = params.response;
        return status >= 400 && !isIcon(url) ? `Network: ${status} for ${url}` : null;
      }
      case "Network.loadingFailed": {
        const url = this.requests.get(params.requestId);
        this.requests.delete(params.requestId);
        return url && !params.canceled && !isIcon(url) ? `Network: ${params.errorText} for ${url}` : null;
      }
      case "Network.loadingFinished":
        this.requests.delete(params.requestId);
        return null;
    }
  }

  private add(error: string): void {
    const text = startOf(error, ERROR_CHARACTERS)
      .replace(/[\s\0]+/g, " ")
      .trim();
    if (this.errors.length < MOST_ERRORS && !this.errors.includes(text)) this.errors.push(text);
  }
}
