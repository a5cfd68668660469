import { randomUUID } from "node:crypto";
import { BOT_STATUS, type Installation, redactText, startRoutine } from "@proofloop/engine";
import type { Engine } from "@proofloop/engine/api";
import { type BotStatus, isOutage } from "@proofloop/engine/protocol";
import type { Update } from "grammy/types";
import { BotError } from "grammy/web";
import { createBot, troubleOf } from "./client.ts";
import { createHandlers } from "./handlers.ts";
import { listen } from "./listen.ts";
import { createSender } from "./sender.ts";
import { createTeller } from "./teller.ts";
import type { BotSettings, Term } from "./term.ts";

const PAUSE_MS = { hearing: 500, telling: 500, sending: 250, pruning: 3600_000 };
const UPDATES_PER_ROUND = 100;
const DAY_MS = 24 * 3600_000;
/** Telegram keeps an update for a day, so none is repeated after two. */
const KEPT_DAYS = { updates: 2, messages: 30 };

interface Stoppable {
  stop(): Promise<void>;
}

function beginTerm(installation: Installation, engine: Engine, settings: BotSettings): Stoppable {
  const { store, logger } = installation;
  const { inbox, prune } = store.telegram;
  const [bot, stopper] = [createBot(settings), new AbortController()];
  const troubles: Record<"hear" | "speak", string | null> = { hear: null, speak: null };
  const onFault = (error: unknown): void => logger.fault(error, "Telegram");
  let shown = "";

  const report: Term["report"] = async (sense, error) => {
    troubles[sense] =
      error === null ? null : `The bot can't ${sense}. ${redactText(troubleOf(error), [settings.token])}`;
    const status: BotStatus = {
      username: bot.isInited() ? bot.botInfo.username : null,
      trouble: troubles.hear ?? troubles.speak,
    };
    const json = JSON.stringify(status);
    if (json === shown) return;
    await store.settings.set(BOT_STATUS, json);
    shown = json;
    logger.info(status.trouble ?? "The Telegram bot is ready", { bot: status.username });
  };
  const term: Term = {
    installation,
    engine,
    settings,
    api: bot.api,
    since: Date.now(),
    signal: stopper.signal,
    report,
    onFault,
  };
  bot.use(createHandlers(term));
  const [sender, tell] = [createSender(term), createTeller(installation, settings.pages)];

  async function hear(): Promise<void> {
    for (const update of bot.isInited() ? await inbox.unhandled(UPDATES_PER_ROUND) : []) {
      if (stopper.signal.aborted) return;
      await bot.handleUpdate(update as Update).catch((failure: unknown) => {
        const error = failure instanceof BotError ? failure.error : failure;
        if (isOutage(error)) throw error;
        onFault(error);
      });
      await inbox.handled(update);
      sending.poke();
    }
  }

  const every = (pauseMs: number, work: () => Promise<void>): ReturnType<typeof startRoutine> =>
    startRoutine(work, { pauseMs, onFault });
  const sending = every(PAUSE_MS.sending, sender.round);
  const hearing = every(PAUSE_MS.hearing, hear);
  const telling = every(PAUSE_MS.telling, async () => void ((await tell()) && sending.poke()));
  const pruning = every(PAUSE_MS.pruning, () =>
    prune({ updates: Date.now() - KEPT_DAYS.updates * DAY_MS, messages: Date.now() - KEPT_DAYS.messages * DAY_MS }),
  );
  const listening = listen(term, { onKnown: (me) => Object.assign(bot, { botInfo: me }), onUpdates: hearing.poke });
  return {
    async stop() {
      stopper.abort();
      await Promise.all([listening, ...[sending, hearing, telling, pruning].map((routine) => routine.stop())]);
      await sender.settled();
    },
  };
}

/** Telegram allows one poller, and its limits are the bot's, so of all workers one at a time runs the bot. */
export function startBot(
  installation: Installation,
  engine: Engine,
  { leaseMs, isAlone, ...settings }: BotSettings & { leaseMs: number; isAlone: boolean },
): Stoppable {
  const { store, logger } = installation;
  // The only process of a data folder need not wait out its own earlier life.
  const holder = isAlone ? "alone" : randomUUID();
  const onFault = (error: unknown): void => logger.fault(error, "Telegram");
  let term: Stoppable | null = null;

  async function stand(): Promise<void> {
    const leads = await store.telegram.lead(holder, leaseMs).catch((error: unknown) => void onFault(error));
    if (leads) term ??= beginTerm(installation, engine, settings);
    else term = await (term?.stop().then(() => null) ?? null);
  }

  const election = startRoutine(stand, { pauseMs: leaseMs / 6, onFault });
  return {
    async stop() {
      await election.stop();
      await term
        ?.stop()
        .then(() => store.telegram.lead(holder, 0))
        .catch(onFault);
    },
  };
}
