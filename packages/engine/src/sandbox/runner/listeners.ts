import { once } from "node:events";
import { type AddressInfo, createServer, type Server, type Socket } from "node:net";

const OWN_HOSTS = "localhost,127.0.0.1,::1";

const servers = new Map<number, Server>();

export async function listen(port: number, onSocket: (socket: Socket) => void): Promise<number> {
  const server = createServer({ allowHalfOpen: true, noDelay: true }, onSocket).listen(port, "127.0.0.1");
  await once(server, "listening");
  const taken = (server.address() as AddressInfo).port;
  servers.set(taken, server);
  return taken;
}

export function unlisten(port: number): null {
  servers.get(port)?.close();
  servers.delete(port);
  return null;
}

/** Opens the proxy's port and the forwarded ones, and gives the variables that point programs at the proxy. */
export async function openListeners(
  forwardedPorts: number[],
  onSocket: (socket: Socket, port: number | null) => void,
): Promise<Record<string, string>> {
  // A port below 1024 is not ours to take. It stays reachable through the proxy.
  await Promise.allSettled(forwardedPorts.map((port) => listen(port, (socket) => onSocket(socket, port))));
  const url = `http://127.0.0.1:${await listen(0, (socket) => onSocket(socket, null))}`;
  return {
    http_proxy: url,
    https_proxy: url,
    no_proxy: OWN_HOSTS,
    HTTP_PROXY: url,
    HTTPS_PROXY: url,
    NO_PROXY: OWN_HOSTS,
    YARN_HTTP_PROXY: url,
    YARN_HTTPS_PROXY: url,
  };
}
