import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdir, mkdtemp, readdir, rm, symlink } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { Problem } from "../protocol/index.ts";

export class FolderInUse extends Problem {
  constructor(
    folder: string,
    readonly pid: number,
  ) {
    super(
      "unavailable",
      `The data folder ${folder} is in use by another Proofloop (process ${pid}). Stop that one, or set PROOFLOOP_HOME to another folder.`,
    );
  }
}

async function answers(path: string): Promise<boolean> {
  const socket = connect(path);
  try {
    await once(socket, "connect");
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}

/**
 * PGlite takes no lock, and two processes on one folder lose data. Each claimant listens on a socket of its own
 * and then calls on all the others. The kernel closes a dead process's socket at once, so there is no stale lock
 * to wait out, and of two that start together at least one sees the other.
 */
export async function lockFolder(folder: string): Promise<() => Promise<void>> {
  const claims = join(folder, "lock");
  await mkdir(claims, { recursive: true });
  // A socket's path holds about 100 bytes, which a data folder's own path may exceed.
  const shortcut = await mkdtemp("/tmp/proofloop-");
  const short = (name: string): string => join(shortcut, "to", name);
  const own = `${process.pid}-${randomBytes(4).toString("hex")}`;
  const server = createServer((socket) => socket.destroy()).unref();
  const unlock = async (): Promise<void> => {
    server.close();
    await rm(join(claims, own), { force: true });
  };
  try {
    await symlink(claims, join(shortcut, "to"));
    await once(server.listen(short(own)), "listening");
    for (const other of (await readdir(claims)).filter((name) => name !== own)) {
      if (await answers(short(other))) throw new FolderInUse(folder, Number.parseInt(other, 10));
      await rm(join(claims, other), { force: true });
    }
    return unlock;
  } catch (error) {
    await unlock();
    throw error;
  } finally {
    await rm(shortcut, { recursive: true });
  }
}
