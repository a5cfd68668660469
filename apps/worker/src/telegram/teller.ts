import { type Installation, type Link, type Notice, pagesAfter, type Untold } from "@proofloop/engine";
import type { ProjectState } from "@proofloop/engine/core";
import { isOutage, isProblem } from "@proofloop/engine/protocol";
import { LRUCache } from "lru-cache";
import { decision } from "./decisions.ts";
import { projectNews } from "./project-news.ts";
import { addressed, chatOf, isWanted, type Said } from "./said.ts";
import { type Followed, follow, taskNews } from "./task-news.ts";

const RUNS_PER_ROUND = 100;
const REMEMBERED = { max: 200, ttl: 5 * 60_000, ttlAutopurge: true };

interface News {
  seq: number;
  notices: Notice[];
}

/** Gives a round that turns what is new in paired users' logs into queued notices, and says whether there were any. */
export function createTeller({ store, autopilot, logger }: Installation, pages: string | null): () => Promise<boolean> {
  const followed = new LRUCache<string, Followed>(REMEMBERED);

  function projectOf(id: string | undefined): Promise<ProjectState | null> | null {
    return id === undefined
      ? null
      : autopilot.log
          .load(id)
          .catch((error: unknown) => (isProblem(error) && error.code === "not_found" ? null : Promise.reject(error)));
  }

  async function runNews(link: Link, { id, toldSeq }: Untold): Promise<News> {
    const known = followed.get(id);
    // After news that was not saved, what is remembered lies past events that are still to be told.
    let now = known && known.run.seq <= toldSeq ? known : null;
    let toldWait = now?.run.wait?.id;
    const said: Said[] = [];
    for await (const events of pagesAfter(now?.run.seq ?? 0, (seq) => store.runs.read(id, seq))) {
      for (const event of events) {
        const before = now;
        now = follow(before, event);
        if (event.seq <= toldSeq) toldWait = now.run.wait?.id;
        else if (before) said.push(...taskNews(before, now, event, pages).filter((each) => isWanted(link, each)));
      }
    }
    if (!now) return { seq: toldSeq, notices: [] };
    const { run } = now;
    if (run.ended) followed.delete(id);
    else followed.set(id, now);
    if (run.wait?.id !== toldWait) said.push(...decision(run, pages));
    const chat =
      said.length > 0 ? chatOf(link, await projectOf(run.errand?.duty.projectId), run.errand?.duty.role) : link.chat;
    return { seq: run.seq, notices: said.map((each) => addressed(link, chat, each)) };
  }

  async function newsOfProject(link: Link, { id, toldSeq }: Untold): Promise<News> {
    const { events } = await store.projects.read(id, toldSeq);
    const project = await projectOf(id);
    const notices = events.flatMap((event) => {
      const { actor, said = [] } = (project && projectNews(project, event)) ?? {};
      return said
        .filter((each) => isWanted(link, each))
        .map((each) => addressed(link, chatOf(link, project, actor), each));
    });
    return { seq: events.at(-1)?.seq ?? toldSeq, notices };
  }

  async function tell(untold: Untold): Promise<number> {
    const link = await store.telegram.links.find({ owner: untold.owner });
    if (!link) return 0;
    const { seq, notices } = await (untold.kind === "run" ? runNews : newsOfProject)(link, untold);
    await store.telegram.outbox.tell(untold, seq, notices);
    return notices.length;
  }

  const faulty = new LRUCache<string, true>(REMEMBERED);
  return async () => {
    let told = 0;
    for (const untold of await store.telegram.outbox.untold(RUNS_PER_ROUND)) {
      if (faulty.has(untold.id)) continue;
      told += await tell(untold).catch((error: unknown) => {
        if (isOutage(error)) throw error;
        // One log that can't be told must not keep the others waiting.
        faulty.set(untold.id, true);
        logger.fault(error, `Telling Telegram of ${untold.id}`);
        return 0;
      });
    }
    return told > 0;
  };
}
