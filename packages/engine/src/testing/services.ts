import { type ChildProcess, execFile, execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

const DEBIAN_POSTGRES = "/usr/lib/postgresql";
/** Postgres refuses to run as root. */
const POSTGRES_USER = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;

function findPostgres(): string | undefined {
  const debian = existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES) : [];
  const folders = [
    ...(process.env.PATH ?? "").split(":"),
    ...debian.map((version) => join(DEBIAN_POSTGRES, version, "bin")),
  ];
  return folders.find((folder) => ["initdb", "pg_dump"].every((program) => existsSync(join(folder, program))));
}

const postgresFolder = findPostgres();

export const TEAM_PARTS = "Postgres and Redis";
export const hasTeamParts = postgresFolder !== undefined && spawnSync("redis-server", ["--version"]).status === 0;

/** A real server of the test's own, on a loopback port. */
export interface TestService {
  url: string;
  /** Ends it as a crash would. */
  kill(): Promise<void>;
  /** On the same port. Postgres still has its data, and Redis has none. */
  revive(): Promise<void>;
  /** Ends it, and removes its files. */
  stop(): Promise<void>;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

async function supervise(
  start: () => ChildProcess,
  { url, ready, signal, folder }: { url: string; ready: RegExp; signal: NodeJS.Signals; folder: string },
): Promise<TestService> {
  let server: ChildProcess;
  const revive = (): Promise<void> =>
    new Promise((resolve, reject) => {
      let output = "";
      server = start().once("close", () => reject(new Error(`It ended:\n${output}`)));
      for (const stream of [server.stdout, server.stderr]) {
        stream?.on("data", (piece) => {
          output = (output + piece).slice(-10_000);
          if (ready.test(output)) resolve();
        });
      }
    });
  async function kill(): Promise<void> {
    if (server.kill(signal)) await once(server, "exit");
  }
  await revive();
  return { url, kill, revive, stop: () => kill().then(() => rmSync(folder, { recursive: true, force: true })) };
}

export async function startPostgres(): Promise<TestService> {
  const [folder, port] = [mkdtempSync(join(tmpdir(), "proofloop-postgres-")), await freePort()];
  if (POSTGRES_USER) chownSync(folder, POSTGRES_USER.uid, POSTGRES_USER.gid);
  const options = { ...POSTGRES_USER, cwd: folder, env: { LC_ALL: "C" } };
  const setUp = ["-D", folder, "--auth=trust", "--username=proofloop", "--encoding=UTF8", "--no-sync"];
  await promisify(execFile)(`${postgresFolder}/initdb`, setUp, options);
  const args = ["-D", folder, "-p", String(port), "-h", "127.0.0.1", "-k", "", "-c", "fsync=off"];
  return supervise(() => spawn(`${postgresFolder}/postgres`, args, options), {
    url: `postgres://proofloop@127.0.0.1:${port}/postgres`,
    ready: /ready to accept connections/,
    signal: "SIGQUIT",
    folder,
  });
}

/** Runs one of Postgres's own programs, such as `pg_dump`, and gives its output. */
export function postgresTool(program: string, ...args: string[]): Buffer {
  return execFileSync(`${postgresFolder}/${program}`, args, { maxBuffer: 1024 ** 3 });
}

export async function startRedis(): Promise<TestService> {
  const [folder, port] = [mkdtempSync(join(tmpdir(), "proofloop-redis-")), await freePort()];
  const args = ["--port", String(port), "--bind", "127.0.0.1", "--save", "", "--dir", folder];
  return supervise(() => spawn("redis-server", args), {
    url: `redis://127.0.0.1:${port}`,
    ready: /Ready to accept connections/,
    signal: "SIGKILL",
    folder,
  });
}
