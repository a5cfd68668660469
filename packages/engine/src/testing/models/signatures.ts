import { createHash } from "node:crypto";
import { check } from "./format.ts";

export interface Signer {
  /** Takes in the next part of the conversation that is not thinking. */
  add(part: string): void;
  verify(thinking: string, signature: string): void;
  sign(thinking: string): string;
}

const shortHash = (text: string): string => createHash("sha1").update(text).digest("hex").slice(0, 12);

/**
 * A signature names the model, all content before its block, and the thinking block before it. So thinking may be
 * dropped from the front or the back, but neither from the middle nor put back.
 */
export function createSigner(model: string): Signer {
  const before = createHash("sha1");
  const modelTag = shortHash(model);
  const seal = (thinking: string): string => before.copy().update(thinking).digest("hex");
  let previous: string | null = null;

  return {
    add: (part) => void before.update(part),
    sign: (thinking) => [modelTag, seal(thinking), previous].join("."),
    verify(thinking, signature) {
      const [signedModel, signedSeal, signedPrevious] = signature.split(".");
      check(signedSeal, "Invalid `signature` in `thinking` block");
      if (signedModel !== modelTag) return;
      check(
        signedSeal === seal(thinking) && (previous === null || previous === signedPrevious),
        "Invalid `signature` in `thinking` block. The block is bound to a different conversation.",
      );
      previous = signedSeal;
    },
  };
}
