import type { Transport } from "@modelcontextprotocol/client";

export const MOST_ANSWER_BYTES = 16 * 1024 * 1024;

/** One life of the way to a server. */
export interface Link {
  transport: Transport;
  /** Lets go of the server, and gives what is known of its end, as sentences for a person. Never rejects. */
  end(): Promise<string>;
}
