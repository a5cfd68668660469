import { createPublicKey, diffieHellman, generateKeyPairSync, type KeyObject, randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import type { Queue } from "../ports/queue.ts";
import { Problem, Provider } from "../protocol/index.ts";
import { createSealer, type Sealer } from "./sealing.ts";

const IDLE_MS = 7 * 24 * 3600_000;
const MOST_KEYS = 100_000;
/** So that no user can push out the keys of the others. */
const MOST_KEYS_PER_OWNER = 1000;
/** After Redis has come back, a holder may take this long to be listening again. */
const REJOIN_MS = 10_000;
const ANSWER_MS = 10_000;
const QUESTIONS = "key-questions";

const HeldKey = z.object({ owner: z.string(), provider: Provider, key: z.string() });
type HeldKey = z.infer<typeof HeldKey>;

const Question = z.object({ keyId: z.string(), publicKey: z.string(), replyTo: z.string() });
const Answer = z.object({ publicKey: z.string(), sealed: z.string() }).nullable();

/** The keys that came with single tasks. They live in processes' memory and nowhere else. */
export interface Keyring {
  /** Gives the id that a run's log may hold in the key's place. */
  hold(key: HeldKey): string;
  /** Only from this process. */
  peek(keyId: string): HeldKey | undefined;
  /** Asks the other processes too. Null when none holds it. */
  find(keyId: string): Promise<HeldKey | null>;
  all(): HeldKey[];
}

function oneOffKeys(): { privateKey: KeyObject; publicKey: string } {
  const { privateKey, publicKey } = generateKeyPairSync("x25519");
  return { privateKey, publicKey: publicKey.export({ type: "spki", format: "der" }).toString("base64") };
}

/** The one-off keys make recorded traffic useless later. The secret keeps out whoever can only reach Redis. */
function sealerBetween(privateKey: KeyObject, other: string, secret: string): Sealer {
  const publicKey = createPublicKey({ key: Buffer.from(other, "base64"), type: "spki", format: "der" });
  return createSealer(`${secret}:${diffieHellman({ privateKey, publicKey }).toString("base64")}`);
}

export function createKeyring(queue: Queue, secret: string): Keyring {
  const idsOf = new Map<string, Set<string>>();
  const held = new LRUCache<string, HeldKey>({
    max: MOST_KEYS,
    ttl: IDLE_MS,
    ttlAutopurge: true,
    updateAgeOnGet: true,
    dispose({ owner }, keyId) {
      idsOf.get(owner)?.delete(keyId);
      if (idsOf.get(owner)?.size === 0) idsOf.delete(owner);
    },
  });

  function keep(keyId: string, key: HeldKey): string {
    const [oldest, ...others] = idsOf.get(key.owner) ?? [];
    if (oldest && others.length + 1 >= MOST_KEYS_PER_OWNER) held.delete(oldest);
    held.set(keyId, key);
    idsOf.set(key.owner, (idsOf.get(key.owner) ?? new Set<string>()).add(keyId));
    return keyId;
  }

  /** Every process answers, if only with null, so that a lost key is known at once. */
  async function answer(message: string): Promise<void> {
    const { keyId, publicKey: asker, replyTo } = Question.parse(JSON.parse(message));
    const key = held.get(keyId);
    if (!key) return void (await queue.publish(replyTo, "null"));
    const { privateKey, publicKey } = oneOffKeys();
    const sealed = sealerBetween(privateKey, asker, secret).seal(JSON.stringify(key), keyId).toString("base64");
    await queue.publish(replyTo, JSON.stringify({ publicKey, sealed }));
  }

  let [hasConnected, rejoinedAt] = [false, 0];
  queue.subscribe(QUESTIONS, (message) => {
    if (message === null) [hasConnected, rejoinedAt] = [true, hasConnected ? Date.now() : 0];
    // The asker's own time limit covers an answer that fails.
    else answer(message).catch(() => {});
  });
  const hasJustRejoined = (): boolean => Date.now() - rejoinedAt < REJOIN_MS;

  function ask(keyId: string): Promise<HeldKey | null> {
    const { privateKey, publicKey } = oneOffKeys();
    const replyTo = `key-answers:${randomUUID()}`;
    let [expected, answered] = [Number.POSITIVE_INFINITY, 0];

    function open(message: string): HeldKey | null {
      const reply = Answer.parse(JSON.parse(message));
      const json =
        reply && sealerBetween(privateKey, reply.publicKey, secret).open(Buffer.from(reply.sealed, "base64"), keyId);
      return json ? HeldKey.parse(JSON.parse(json)) : null;
    }

    let stop = (): void => {};
    return new Promise<HeldKey | null>((resolve, reject) => {
      async function hear(message: string | null): Promise<void> {
        const key = message === null ? null : open(message);
        if (message === null) {
          answered = 0;
          expected = await queue.publish(QUESTIONS, JSON.stringify({ keyId, publicKey, replyTo }));
        } else answered++;
        if (key || answered >= expected) resolve(key);
      }
      const unsubscribe = queue.subscribe(replyTo, (message) => void hear(message).catch(reject));
      // With Redis away the question was never sent. Sending it once more then throws, and the key is not given up.
      const timer = setTimeout(() => queue.publish(replyTo, "null").then(() => resolve(null), reject), ANSWER_MS);
      stop = () => {
        unsubscribe();
        clearTimeout(timer);
      };
    }).finally(() => stop());
  }

  return {
    hold(key) {
      const isSame = (keyId: string): boolean => isDeepStrictEqual(held.peek(keyId), key);
      const known = [...(idsOf.get(key.owner) ?? [])].find(isSame);
      return known && held.get(known) ? known : keep(randomUUID(), key);
    },
    peek: (keyId) => held.peek(keyId),
    async find(keyId) {
      const key = held.get(keyId) ?? (await ask(keyId));
      if (key && !held.has(keyId)) keep(keyId, key);
      if (key || !hasJustRejoined()) return key;
      throw new Problem("unavailable", "Redis has only just come back, and the task's key has not been found yet.");
    },
    all: () => [...held.values()],
  };
}
