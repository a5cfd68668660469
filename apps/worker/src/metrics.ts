import type { Server } from "node:http";
import type { Logger, Meter, Store } from "@proofloop/engine";
import { messageOf, type RunEvent, Status } from "@proofloop/engine/protocol";
import { Counter, collectDefaultMetrics, Gauge, Registry } from "prom-client";
import { listen } from "./listen.ts";

export interface Metrics extends Meter {
  /** In Prometheus's text format. */
  text(): Promise<string>;
}

function endingOf(event: RunEvent): string | null {
  if (event.type === "run_failed") return event.error.code;
  if (event.type === "run_completed") return "complete";
  return event.type === "run_cancelled" ? "cancelled" : null;
}

/** The counters are this process's own. The two gauges that come from the database are the whole installation's. */
export function createMetrics(store: Store, logger: Logger): Metrics {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry, eventLoopMonitoringPrecision: 100 });
  const counter = (name: string, help: string, labelNames: string[] = []): Counter =>
    new Counter({ name: `proofloop_${name}_total`, help, labelNames, registers });

  const appended = counter("events", "Events appended to tasks' logs.");
  const endings = counter("task_endings", "Tasks that ended, by how: complete, cancelled or an error's code.", [
    "ending",
  ]);
  const tokens = counter("model_tokens", "Tokens of model calls.", ["kind"]);
  const dollars = counter("model_dollars", "The cost of model calls with a known price.");
  const retries = counter("model_retries", "Model calls that failed and were tried again.");
  const proofs = counter("proofs", "Proofs, by verdict.", ["verdict"]);
  const callbacks = counter("callbacks", "Attempts to send a callback, by what came of them.", ["outcome"]);
  const holding = new Gauge({
    name: "proofloop_tasks_held",
    help: "Tasks that this process is at work on.",
    registers,
  });
  const tasks = new Gauge({
    name: "proofloop_tasks",
    help: "All tasks, by status.",
    labelNames: ["status"],
    registers,
  });
  const unsent = new Gauge({ name: "proofloop_callbacks_unsent", help: "All callbacks not yet received.", registers });

  return {
    holding: (runs) => holding.set(runs),
    callback: (outcome) => callbacks.inc({ outcome }),
    appended({ id, name, owner }, events) {
      appended.inc(events.length);
      for (const event of events) {
        const ending = endingOf(event);
        if (ending) endings.inc({ ending });
        if (ending) logger.info("A task ended", { task: id, name, owner, ending });
        if (event.type === "lease_taken") logger.info("A task was taken", { task: id, name, owner });
        if (event.type === "model_retrying") retries.inc();
        if (event.type === "proof_recorded") proofs.inc({ verdict: event.proof.verdict });
        if (event.type !== "model_replied" && event.type !== "executor_answered" && event.type !== "aside_answered")
          continue;
        const { usage, cost } = event.type === "model_replied" ? event.reply : event;
        for (const [kind, count] of Object.entries(usage)) tokens.inc({ kind }, Math.max(0, count));
        dollars.inc(Math.max(0, cost ?? 0));
      }
    },
    async text() {
      const counts = await store.runs.count();
      for (const status of Status.options) tasks.set({ status }, counts[status] ?? 0);
      unsent.set(await store.callbacks.unsent());
      return registry.metrics();
    },
  };
}

/** For a scraper, which has no token. A worker has no other port. */
export async function serveMetrics(metrics: Metrics, host: string, port: number): Promise<Server> {
  const { server, handleWith } = await listen(host, port, "PROOFLOOP_METRICS_PORT");
  handleWith((_request, response) => {
    metrics.text().then(
      (text) => response.writeHead(200, { "content-type": Registry.PROMETHEUS_CONTENT_TYPE }).end(text),
      (error: unknown) => response.writeHead(503).end(messageOf(error)),
    );
  });
  return server;
}
