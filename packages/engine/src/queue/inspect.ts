import { Redis } from "ioredis";

const ANSWER_MS = 5000;

/** By INFO, because hosted servers refuse CONFIG. */
export async function inspectRedis(url: string): Promise<{ version: string; evictionPolicy: string | undefined }> {
  const timeouts = { connectTimeout: ANSWER_MS, commandTimeout: ANSWER_MS };
  const redis = new Redis(url, { ...timeouts, lazyConnect: true, retryStrategy: () => null });
  // What `connect` itself throws says only that the connection closed.
  let cause: unknown;
  redis.on("error", (error) => {
    cause ??= error;
  });
  try {
    await redis.connect();
    const info = await redis.info();
    const field = (name: string): string | undefined => new RegExp(`^${name}:(\\S+)`, "m").exec(info)?.[1];
    return { version: field("redis_version") ?? "", evictionPolicy: field("maxmemory_policy") };
  } catch (error) {
    throw cause ?? error;
  } finally {
    redis.disconnect();
  }
}
