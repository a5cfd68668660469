import { Problem } from "@proofloop/engine/protocol";
import { RateLimiterMemory, RateLimiterRes } from "rate-limiter-flexible";

/** Counts by key, in this process alone, and throws `too_many` past the limit. */
export function perMinute(points: number, what: string): (key: string) => Promise<void> {
  const limiter = new RateLimiterMemory({ points, duration: 60 });
  return (key) =>
    limiter.consume(key).then(
      () => {},
      (refusal: unknown) => {
        if (!(refusal instanceof RateLimiterRes)) throw refusal;
        const retryAfter = Math.ceil(refusal.msBeforeNext / 1000);
        const message = `The limit is ${points} ${what} a minute. Try again in ${retryAfter} s.`;
        throw Object.assign(new Problem("too_many", message), { retryAfter });
      },
    );
}
