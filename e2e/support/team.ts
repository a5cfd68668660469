import { once } from "node:events";
import { dirname } from "node:path";
import { needs } from "@proofloop/engine/testing/needs.ts";
import {
  hasTeamParts,
  startPostgres,
  startRedis,
  TEAM_PARTS,
  type TestService,
} from "@proofloop/engine/testing/services.ts";
import { onTestFinished, type TestContext } from "vitest";
import { type Agents, startAgents } from "./agents.ts";
import { type Product, spawnServer, startProduct, type Variables } from "./product.ts";

export const SECRET = "a made-up secret of thirty-two characters";

interface TeamWorker {
  pid: number;
  output(): string;
  /** Gives the exit code. */
  kill(signal: NodeJS.Signals): Promise<number | null>;
}

export interface Team {
  agents: Agents;
  postgres: TestService;
  redis: TestService;
  /** The settings that every process of the team has. */
  variables: Variables;
  /** A web server that runs no task itself. */
  product: Product;
  addServer(variables?: Variables): Promise<Product>;
  /** It shares the first server's data folder, as processes on one machine would. */
  addWorker(variables?: Variables): Promise<TeamWorker>;
  /** All that every process has printed. */
  output(): string;
  stop(): Promise<void>;
}

async function startWorker(variables: Variables): Promise<TeamWorker> {
  const child = spawnServer({ PROOFLOOP_SANDBOX: "none", ...variables }, "worker");
  let output = "";
  await new Promise<void>((resolve, reject) => {
    child.once("close", () => reject(new Error(`The worker ended:\n${output}`)));
    child.stderr?.on("data", (piece) => {
      output += piece;
      if (String(piece).includes("The worker is ready")) resolve();
    });
  });
  return {
    pid: Number(child.pid),
    output: () => output,
    async kill(signal) {
      if (child.kill(signal)) await once(child, "exit");
      return child.exitCode;
    },
  };
}

/** Real Postgres and Redis, the model stand-in, and one web server. It has no worker until one is added. */
export async function startTeam(settings: (agents: Agents) => Variables = (agents) => agents.variables): Promise<Team> {
  const [agents, postgres, redis] = await Promise.all([startAgents(), startPostgres(), startRedis()]);
  const urls = { PROOFLOOP_DATABASE_URL: postgres.url, PROOFLOOP_REDIS_URL: redis.url };
  const variables = { ...urls, PROOFLOOP_SECRET: SECRET, ...settings(agents) };
  const servers: Product[] = [];
  const workers: TeamWorker[] = [];

  async function addServer(changes: Variables = {}): Promise<Product> {
    const server = await startProduct({ ...variables, PROOFLOOP_CONCURRENCY: "0", ...changes });
    servers.push(server);
    return server;
  }
  async function stop(): Promise<void> {
    await Promise.all(workers.map((worker) => worker.kill("SIGKILL")));
    await Promise.all(servers.map((server) => server.stop()));
    await Promise.all([agents.close(), postgres.stop(), redis.stop()]);
  }

  const product = await addServer().catch((error: unknown) => stop().then(() => Promise.reject(error)));
  return {
    agents,
    postgres,
    redis,
    variables,
    product,
    addServer,
    stop,
    async addWorker(changes) {
      const worker = await startWorker({ HOME: dirname(product.home), ...variables, ...changes });
      workers.push(worker);
      return worker;
    },
    output: () => [...servers, ...workers].map((process) => process.output()).join(""),
  };
}

/** A team for the current test, which is skipped where there can be none. */
export async function testTeam(context: TestContext, settings?: (agents: Agents) => Variables): Promise<Team> {
  needs(context, TEAM_PARTS, hasTeamParts);
  const team = await startTeam(settings);
  onTestFinished(team.stop);
  return team;
}
