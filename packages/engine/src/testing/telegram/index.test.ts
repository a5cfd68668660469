import { expect, onTestFinished, test } from "vitest";
import { BOT_TOKEN, startTelegram } from "./index.ts";

async function bot() {
  const telegram = await startTelegram();
  onTestFinished(telegram.close);
  telegram.say(1, "Hello");
  const ask = async (method, body) =>
    (await fetch(`${telegram.url}/bot${BOT_TOKEN}/${method}`, { method: "POST", body: JSON.stringify(body) })).json();
  return { telegram, ask, send: (more) => ask("sendMessage", { chat_id: 1, text: "Hi", parse_mode: "HTML", ...more }) };
}

const keyed = (callback_data) => ({ reply_markup: { inline_keyboard: [[{ text: "Go", callback_data }]] } });

test.for([
  [{ text: "<b> </b>" }, "empty"],
  [{ text: "x".repeat(4097) }, "too long"],
  [{ text: "a < b" }, "can't parse"],
  [{ text: "<b>a" }, "can't parse"],
  [{ text: "<b><i>a</b></i>" }, "can't parse"],
  [{ text: "<div>a</div>" }, "can't parse"],
  [keyed(`${"é".repeat(32)}x`), "BUTTON_DATA_INVALID"],
  [{ chat_id: 2 }, "chat not found"],
])("the stand-in refuses a message as Telegram does: %#", async ([change, cause]) => {
  expect(await (await bot()).send(change)).toMatchObject({
    error_code: 400,
    description: expect.stringContaining(cause),
  });
});

test("it takes a message at the limits, and refuses a burst, an unchanged edit, an old id and a second poller", async () => {
  const { telegram, ask, send } = await bot();
  const { result } = await send({ text: `<b>${"&lt;".repeat(4096)}</b>`, ...keyed("é".repeat(32)) });
  expect(result.text).toBe("<".repeat(4096));
  telegram.chats.sent[0].at += 60_000;
  expect(await send()).toMatchObject({ error_code: 429, parameters: { retry_after: expect.any(Number) } });
  const edit = { chat_id: 1, message_id: result.message_id };
  expect(await ask("editMessageReplyMarkup", edit)).toMatchObject({ ok: true });
  expect((await ask("editMessageReplyMarkup", edit)).description).toContain("not modified");
  telegram.chats.migrated.set(-5, -1005);
  expect(await send({ chat_id: -5 })).toMatchObject({ parameters: { migrate_to_chat_id: -1005 } });
  const offset = (await ask("getUpdates", {})).result[0].update_id + 1;
  const polls = [1, 2].map(() => ask("getUpdates", { offset, timeout: 60 }));
  expect(await Promise.any(polls)).toMatchObject({ error_code: 409 });
});
