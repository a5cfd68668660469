import { LRUCache } from "lru-cache";
import type { Queue } from "../ports/queue.ts";
import type { Credential, Credentials } from "../ports/store.ts";
import { ConnectionForm } from "../protocol/index.ts";
import { createSealer, type Sealer } from "./sealing.ts";

const CHANGES = "saved-keys";
const REMEMBERED_OWNERS = 1000;
const REMEMBERED_MS = 60_000;

/** The keys that users have saved, encrypted in the database. */
export interface Vault {
  /** Newest first. One that no known secret opens is passed over, and kept in case its secret comes back. */
  list(owner: string): Promise<ConnectionForm[]>;
  /** Those that this process has open. */
  opened(): ConnectionForm[];
  save(owner: string, form: ConnectionForm): Promise<void>;
  remove(owner: string, provider: ConnectionForm["provider"]): Promise<void>;
  /** Seals under the present secret all that only an old one opens. */
  rotate(): Promise<{ resealed: number; unreadable: number }>;
}

function contextOf({ owner, provider }: Omit<Credential, "sealed">): string {
  return JSON.stringify([owner, provider]);
}

export function createVault(
  credentials: Credentials,
  queue: Queue,
  secrets: { secret: string; oldSecrets: string[] },
): Vault {
  const sealer = createSealer(secrets.secret);
  const oldSealers = secrets.oldSecrets.map(createSealer);
  const openWith = (sealers: Sealer[], row: Credential): string | undefined =>
    sealers.flatMap((each) => each.open(row.sealed, contextOf(row)) ?? [])[0];

  // Every append is checked against the owner's keys, so they are kept open.
  const opened = new LRUCache<string, ConnectionForm[]>({ max: REMEMBERED_OWNERS, ttl: REMEMBERED_MS });
  let changes = 0;
  function forget(): void {
    changes++;
    opened.clear();
  }
  queue.subscribe(CHANGES, forget);

  async function open(owner: string): Promise<ConnectionForm[]> {
    const changesBefore = changes;
    const texts = (await credentials.list(owner)).flatMap((row) => openWith([sealer, ...oldSealers], row) ?? []);
    const forms = texts.map((json) => ConnectionForm.parse(JSON.parse(json)));
    // A read that a save has overtaken is not worth remembering.
    if (changes === changesBefore) opened.set(owner, forms);
    return forms;
  }

  async function announce(): Promise<void> {
    forget();
    // Other processes forget anyway when Redis comes back.
    await queue.publish(CHANGES, "").catch(() => {});
  }

  return {
    list: async (owner) => opened.get(owner) ?? open(owner),
    opened: () => [...opened.values()].flat(),
    async save(owner, form) {
      const place = { owner, provider: form.provider };
      await credentials.save({ ...place, sealed: sealer.seal(JSON.stringify(form), contextOf(place)) });
      await announce();
    },
    async remove(owner, provider) {
      await credentials.remove(owner, provider);
      await announce();
    },
    async rotate() {
      const stale = (await credentials.list(null)).filter((row) => openWith([sealer], row) === undefined);
      let resealed = 0;
      for (const row of stale) {
        const json = openWith(oldSealers, row);
        if (json === undefined) continue;
        await credentials.reseal(row, sealer.seal(json, contextOf(row)));
        resealed++;
      }
      return { resealed, unreadable: stale.length - resealed };
    },
  };
}
