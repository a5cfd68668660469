import { randomUUID } from "node:crypto";
import { type Duplex, PassThrough } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { type Live, NOTHING_LIVE, Problem } from "../../protocol/index.ts";
import { callForWorker } from "../call-for-worker.ts";
import type { Parts } from "../parts.ts";
import { SILENCE_MS } from "../sealed-line.ts";
import { dialLine, endLine, Link, type Wish } from "./link.ts";

const AGAIN_MS = 250;

export const CLOSED = "The task's sandbox is closed, so nothing runs in it.";

/** The web server's end of a visit. Only a wish to start something calls for a worker. */
export function dial(parts: Parts, runId: string, wish: Wish): Promise<{ live: Live; stream: Duplex }> {
  return new Promise((resolve, reject) => {
    const caller = randomUUID();
    let link: Link | undefined;
    let isSettled = false;

    function giveUp(message: string): void {
      if (isSettled) return;
      isSettled = true;
      unsubscribe();
      if (wish.kind === "look") resolve({ live: NOTHING_LIVE, stream: new PassThrough() });
      else reject(new Problem("conflict", message));
    }

    async function ring(): Promise<void> {
      while (!link && !isSettled) {
        const listeners = await dialLine(parts, runId).send({ caller, wish });
        if (link) return;
        if (!listeners && wish.kind !== "start") return giveUp(CLOSED);
        if (!listeners) await callForWorker(parts, runId);
        await sleep(AGAIN_MS);
      }
    }

    const patience = setTimeout(
      () => link || giveUp("No worker has answered. All may be busy, so try again soon."),
      SILENCE_MS,
    ).unref();
    const unsubscribe = endLine(parts, caller).listen((message) => {
      if (!message) return void (link ? link.stream.destroy() : ring().catch(reject));
      link ??= new Link(message.ticket, endLine(parts, message.ticket), () => {
        clearTimeout(patience);
        giveUp("The sandbox closed meanwhile. Try again.");
        unsubscribe();
      });
      const word = link.hear(message);
      if (word?.step === "refusal") {
        giveUp(word.message);
        link.stream.destroy();
      } else if (word) {
        isSettled = true;
        resolve({ live: word.live, stream: link.stream });
      }
    });
  });
}
