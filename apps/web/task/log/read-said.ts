import { client } from "../../client/api.ts";
import { type Said, saidIn } from "./said.ts";

/** Asks the server, since the page's own copy of the log may be behind. */
export function readSaid(id: string, after: number): Promise<Said[]> {
  return new Promise((resolve, reject) => {
    const said: Said[] = [];
    const fail = (): void => {
      subscription.unsubscribe();
      reject(new Error("The server can't be reached. Your message is kept, so send it again once the server is back."));
    };
    const subscription = client.log.subscribe(
      { id, lastEventId: String(after) },
      {
        onData({ data }) {
          said.push(...data.events.flatMap(saidIn));
          if (!data.caughtUp) return;
          resolve(said);
          subscription.unsubscribe();
        },
        onConnectionStateChange: ({ error }) => error && fail(),
        onError: fail,
        onComplete: fail,
      },
    );
  });
}
