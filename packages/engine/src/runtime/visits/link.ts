import type { Duplex } from "node:stream";
import { z } from "zod";
import { Live, PortNumber } from "../../protocol/index.ts";
import { createTunnel } from "../../support/tunnels.ts";
import { HELLO_MS, type Line, type LineParts, SILENCE_MS, sealedLine } from "../sealed-line.ts";

const Wish = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("look"), isWatching: z.boolean() }),
  z.object({ kind: z.literal("start"), what: z.enum(["preview", "desktop"]) }),
  z.object({ kind: z.literal("port"), port: PortNumber }),
  z.object({ kind: z.literal("screen"), control: z.boolean() }),
]);
export type Wish = z.infer<typeof Wish>;

const Dial = z.object({ caller: z.string(), wish: Wish });
export type Dial = z.infer<typeof Dial>;

const Word = z.discriminatedUnion("step", [
  z.object({ step: z.literal("answer"), live: Live }),
  z.object({ step: z.literal("refusal"), message: z.string() }),
  z.object({ step: z.literal("here") }),
  z.object({ step: z.enum(["data", "more", "end", "close"]), base64: z.string().optional() }),
]);
type Word = z.infer<typeof Word>;

/** The worker makes the ticket, so what was recorded of an earlier link is of no use on a later one. */
const Counted = z.object({ ticket: z.string(), count: z.int(), word: Word });
type Counted = z.infer<typeof Counted>;

/** To whichever worker holds the run. */
export const dialLine = (parts: LineParts, runId: string): Line<Dial> => sealedLine(parts, `visits:${runId}`, Dial);
/** To one end of a link: the caller's by its id, or the worker's by the ticket. */
export const endLine = (parts: LineParts, end: string): Line<Counted> => sealedLine(parts, `link:${end}`, Counted);

/** One end of a byte stream over the queue. That may lose a message, so a gap or a silence breaks the stream. */
export class Link {
  readonly stream: Duplex;
  private readonly tunnel = createTunnel((step, bytes) => this.say({ step, base64: bytes?.toString("base64") }));
  private readonly pulse = setInterval(() => this.say({ step: "here" }), HELLO_MS);
  private readonly silence = setTimeout(() => this.stream.destroy(), SILENCE_MS);
  private sent = 0;
  private heard = 0;
  private isOver = false;

  constructor(
    private readonly ticket: string,
    private readonly peer: Line<Counted>,
    private readonly onOver: () => void,
  ) {
    this.stream = this.tunnel.stream.once("close", () => this.finish());
  }

  say(word: Word): void {
    if (!this.isOver) void this.peer.send({ ticket: this.ticket, count: this.sent++, word });
  }

  /** Gives an answer or a refusal, and deals with the rest. */
  hear({ ticket, count, word }: Counted): Extract<Word, { step: "answer" | "refusal" }> | null {
    if (ticket !== this.ticket || this.isOver) return null;
    this.silence.refresh();
    if (count !== this.heard++) this.stream.destroy();
    else if (word.step === "answer" || word.step === "refusal") return word;
    else if (word.step !== "here") this.tunnel.receive(word.step, Buffer.from(word.base64 ?? "", "base64"));
    if (word.step === "close") this.finish();
    return null;
  }

  private finish(): void {
    if (this.isOver) return;
    this.isOver = true;
    clearInterval(this.pulse);
    clearTimeout(this.silence);
    this.onOver();
  }
}
