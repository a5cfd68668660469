import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";

const CIPHER = "aes-256-gcm";
const FORMAT = 1;
const NONCE_END = 1 + 12;
const TAG_END = NONCE_END + 16;

/** `context` names whose value it is, so that a row copied to another owner doesn't open. */
export interface Sealer {
  seal(text: string, context: string): Buffer;
  /** Null when it was sealed with another secret or context, or has been altered. */
  open(sealed: Buffer, context: string): string | null;
}

/** A sealed value is a format byte, the nonce, the tag and the ciphertext. */
export function createSealer(secret: string): Sealer {
  const key = Buffer.from(hkdfSync("sha256", secret, "", "proofloop saved keys", 32));
  return {
    seal(text, context) {
      const nonce = randomBytes(NONCE_END - 1);
      const cipher = createCipheriv(CIPHER, key, nonce).setAAD(Buffer.from(context));
      const body = Buffer.concat([cipher.update(text), cipher.final()]);
      return Buffer.concat([Buffer.of(FORMAT), nonce, cipher.getAuthTag(), body]);
    },
    open(sealed, context) {
      try {
        const decipher = createDecipheriv(CIPHER, key, sealed.subarray(1, NONCE_END), { authTagLength: 16 })
          .setAAD(Buffer.from(context))
          .setAuthTag(sealed.subarray(NONCE_END, TAG_END));
        return Buffer.concat([decipher.update(sealed.subarray(TAG_END)), decipher.final()]).toString();
      } catch {
        return null;
      }
    },
  };
}
