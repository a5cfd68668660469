import { randomInt } from "node:crypto";
import type { Telegram } from "../api/telegram.ts";
import { BotStatus, Problem, TelegramStatus, type User } from "../protocol/index.ts";
import { memoryBlobs } from "../support/memory.ts";
import { type Installation, requireTrust } from "./installation.ts";
import { ownProject } from "./own-project.ts";

/** The setting in which the worker that runs the bot says how it is doing. */
export const BOT_STATUS = "telegram-bot";

const CODE_MS = 10 * 60_000;
/** 60 bits, in letters and digits that can't be taken for each other. */
const CODE = { length: 12, alphabet: "ABCDEFGHJKLMNPQRSTUVWXYZ23456789" };

export function createTelegram(installation: Installation): Telegram {
  const { telegram, settings } = installation.store;

  async function status(user: User): Promise<TelegramStatus> {
    const said = (await telegram.isLed()) ? await settings.get(BOT_STATUS) : null;
    return TelegramStatus.parse({
      bot: said && BotStatus.parse(JSON.parse(said)),
      pairing: await telegram.links.find({ owner: user.id }),
    });
  }

  return {
    status,
    async issueCode(user) {
      const { bot } = await status(user);
      if (!bot) {
        const fix =
          "The operator can make one with @BotFather, and give its token to the workers as PROOFLOOP_TELEGRAM_TOKEN.";
        throw new Problem("conflict", `This server runs no Telegram bot. ${fix}`);
      }
      const code = Array.from({ length: CODE.length }, () => CODE.alphabet[randomInt(CODE.alphabet.length)]).join("");
      const expiresAt = Date.now() + CODE_MS;
      await telegram.links.issueCode(user, code, expiresAt);
      return { code, expiresAt, link: bot.username && `https://t.me/${bot.username}?start=${code}` };
    },
    async configure(user, change) {
      if (!(await telegram.links.find({ owner: user.id })))
        throw new Problem("conflict", "No Telegram account is paired with you. Pair one first, under Settings.");
      if (change.projectId) await ownProject(installation, { user, id: change.projectId });
      if (change.repo) {
        requireTrust(user, "builder", "read a repository");
        await (await installation.repositoriesOf(user.id, memoryBlobs())).check({ repo: change.repo, branch: null });
      }
      await telegram.links.change(user.id, change);
      return status(user);
    },
    unpair: (user) => telegram.links.remove(user.id),
    receive: (update) => telegram.inbox.receive([update], Date.now()),
  };
}
