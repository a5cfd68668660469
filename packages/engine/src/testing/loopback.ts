import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";

export interface Loopback {
  /** Without a closing slash. */
  url: string;
  /** Ends its open connections too. */
  close(): Promise<void>;
}

/** Has a server listen on a free port of the loopback address. */
export async function onLoopback(server: Server): Promise<Loopback> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}
