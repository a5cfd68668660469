import { randomUUID } from "node:crypto";
import type { Attachment } from "../../api/terminals.ts";
import type { Unsubscribe } from "../../ports/queue.ts";
import type { TerminalNews, TerminalRequest } from "../../protocol/index.ts";
import { callForWorker } from "../call-for-worker.ts";
import type { Parts } from "../parts.ts";
import { HELLO_MS, type Line, SILENCE_MS } from "../sealed-line.ts";
import { type ToViewer, type ToWorker, viewerLine, workerLine } from "./line.ts";
import { SHELLS_PER_TASK, TOO_MANY_IN_TASK } from "./places.ts";

const EAGER_HELLO_MS = 100;
const WISH_AGAIN_MS = 1000;

/** The web server's end of a page's line. It finds the run's worker, and calls for one while a shell waits to open. */
export class Viewer implements Attachment {
  private readonly id = randomUUID();
  private readonly worker: Line<ToWorker>;
  private readonly unsubscribe: Unsubscribe;
  private readonly unopened = new Set<string>();
  private seat: { ticket: string; sent: number; heard: number } | null = null;
  /** What the page was last told in place of a worker's own news. */
  private told: "no_worker" | "away" | null = null;
  private heardAt = Date.now();
  private wishedAt = 0;
  private timer: NodeJS.Timeout | undefined;
  private isDetached = false;

  constructor(
    private readonly parts: Parts,
    private readonly runId: string,
    private readonly onNews: (news: TerminalNews) => void,
  ) {
    this.worker = workerLine(parts, runId);
    this.unsubscribe = viewerLine(parts, this.id).listen((message) => (message ? this.hear(message) : this.rejoin()));
    this.timer = setTimeout(() => this.hello(), HELLO_MS);
  }

  send(request: TerminalRequest): void {
    const { type, shell } = request;
    if (type === "open" && !this.unopened.has(shell) && this.unopened.size >= SHELLS_PER_TASK) {
      return void this.onNews({ type: "ended", shell, reason: TOO_MANY_IN_TASK });
    }
    if (type === "open") this.unopened.add(shell);
    if (type === "close") this.unopened.delete(shell);
    if (this.seat) {
      const { ticket } = this.seat;
      void this.tell({ type: "request", viewer: this.id, ticket, count: ++this.seat.sent, request });
    } else if (type === "open") this.hello();
  }

  detach(): void {
    this.isDetached = true;
    clearTimeout(this.timer);
    this.unsubscribe();
    void this.worker.send({ type: "bye", viewer: this.id });
  }

  private rejoin(): void {
    this.seat = null;
    this.hello();
  }

  private hello(): void {
    if (this.isDetached) return;
    clearTimeout(this.timer);
    const isEager = !this.seat && this.unopened.size > 0;
    this.timer = setTimeout(() => this.helloAgain(), isEager ? EAGER_HELLO_MS : HELLO_MS);
    if (Date.now() - this.heardAt > SILENCE_MS) this.loseWorker("away");
    void this.tell({ type: "hello", viewer: this.id, ticket: this.seat?.ticket ?? null });
  }

  /** Whoever listens without answering may be a frozen worker, or no worker at all. */
  private helloAgain(): void {
    if (!this.seat) this.wishForWorker();
    this.hello();
  }

  private async tell(message: ToWorker): Promise<void> {
    const { seat } = this;
    const listeners = await this.worker.send(message);
    if (listeners || seat !== this.seat || this.isDetached) return;
    if (listeners === null) return this.loseWorker("away");
    this.heardAt = Date.now();
    this.loseWorker("no_worker");
    this.wishForWorker();
  }

  private loseWorker(how: "no_worker" | "away"): void {
    this.seat = null;
    if (this.told !== how) this.onNews(how === "away" ? { type: "away" } : { type: "shells", shells: [] });
    this.told = how;
  }

  private wishForWorker(): void {
    if (this.unopened.size === 0 || Date.now() - this.wishedAt < WISH_AGAIN_MS) return;
    this.wishedAt = Date.now();
    // A wish that fails is made again.
    callForWorker(this.parts, this.runId).catch(() => {});
  }

  private hear({ ticket, count, news }: ToViewer): void {
    if (count === 0) [this.seat, this.told] = [{ ticket, sent: 0, heard: -1 }, null];
    if (this.seat?.ticket !== ticket) return;
    if (count !== ++this.seat.heard || news === "leaving") return void this.rejoin();
    this.heardAt = Date.now();
    if (news === "still_here") return;
    if (news.type === "opened" || news.type === "ended") this.unopened.delete(news.shell);
    this.onNews(news);
    if (count === 0) for (const shell of this.unopened) this.send({ type: "open", shell });
  }
}
