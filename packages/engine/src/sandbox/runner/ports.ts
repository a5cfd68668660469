import { once } from "node:events";
import { readdirSync, readlinkSync } from "node:fs";
import { connect, type NetConnectOpts } from "node:net";
import type { Duplex } from "node:stream";
import { splice } from "../../support/tunnels.ts";
import type { Requests } from "../wire/messages.ts";
import { findMarked, procFile } from "./processes.ts";

const LISTENING = "0A";
const MOST_PORTS = 100;
/** 0.0.0.0, 127.0.0.1, :: and ::1, as the kernel's tables write them, and the addresses that reach each. Docker has no ::1. */
const ADDRESSES = new Map([
  ["00000000", ["127.0.0.1"]],
  ["0100007F", ["127.0.0.1"]],
  ["00000000000000000000000000000000", ["::1", "127.0.0.1"]],
  ["00000000000000000000000001000000", ["::1"]],
]);

function openFiles(pid: number): string[] {
  const orNothing = (read: () => string[]): string[] => {
    try {
      return read();
    } catch {
      // The process has ended, or has closed the file.
      return [];
    }
  };
  return orNothing(() => readdirSync(`/proc/${pid}/fd`)).flatMap((fd) =>
    orNothing(() => [readlinkSync(`/proc/${pid}/fd/${fd}`)]),
  );
}

/** Only those of this sandbox's commands: the runner's own lead out of it, and a plain process sees the whole machine's. */
export function servedPorts(mark: string): Map<number, string[]> {
  const own = new Set(findMarked((found) => found.startsWith(mark)).flatMap(openFiles));
  const rows = ["net/tcp6", "net/tcp"].flatMap((table) => procFile("self", table).split("\n"));
  const served = rows.flatMap((row): [number, string[]][] => {
    const [, local = "", , state, , , , , , inode] = row.trim().split(/\s+/);
    const [address = "", port = ""] = local.split(":");
    const hosts = ADDRESSES.get(address);
    return hosts && state === LISTENING && own.has(`socket:[${inode}]`) ? [[Number.parseInt(port, 16), hosts]] : [];
  });
  return new Map(served.sort(([one], [other]) => one - other).slice(0, MOST_PORTS));
}

function placesOf(mark: string, to: Requests["connect"]["to"]): NetConnectOpts[] {
  if ("path" in to) return [to];
  return (servedPorts(mark).get(to.port) ?? []).map((host) => ({ host, port: to.port, noDelay: true }));
}

/** False when nothing answers there. */
export async function connectTo(mark: string, { to }: Requests["connect"], stream: Duplex): Promise<boolean> {
  for (const place of placesOf(mark, to)) {
    const socket = connect({ ...place, allowHalfOpen: true });
    if (!(await once(socket, "connect").catch(() => null))) continue;
    splice(socket, stream);
    return true;
  }
  return false;
}
