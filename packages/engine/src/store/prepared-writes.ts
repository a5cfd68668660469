import { messages, protocol } from "@electric-sql/pglite";
import type { CarefulPGlite } from "./careful-pglite.ts";
import type { Write } from "./runs.ts";

const { serialize } = protocol;

/** A plan that was made for a few rows reads the whole table, so none is kept while the tables grow. */
const USES_OF_A_PLAN = 1000;

/**
 * PGlite's own `query` parses and plans each time, which is two thirds of an append's cost. These are kept by their
 * text, so there must be few texts, and their values must be text, numbers, booleans or null.
 */
export function preparedWrites(database: CarefulPGlite): Write {
  const prepared = new Map<string, { name: string; uses: number }>();
  const send = (message: Uint8Array): Promise<messages.BackendMessage[]> =>
    database.execProtocolStream(message, { syncToFs: false });

  async function nameOf(text: string): Promise<string> {
    const known = prepared.get(text);
    if (known && ++known.uses < USES_OF_A_PLAN) return known.name;
    const name = known?.name ?? `write${prepared.size}`;
    await send(serialize.close({ type: "S", name }));
    await send(serialize.parse({ name, text }));
    prepared.set(text, { name, uses: 0 });
    return name;
  }

  return ({ text, values }) =>
    database.exclusively(async () => {
      try {
        const texts = values.map((value) => (value === null ? null : String(value)));
        await send(serialize.bind({ statement: await nameOf(text), values: texts }));
        const done = (await send(serialize.execute({}))).find(
          (message) => message instanceof messages.CommandCompleteMessage,
        );
        return Number(done?.text.split(" ").at(-1));
      } finally {
        // Commits, or clears the error.
        await send(serialize.sync());
      }
    });
}
