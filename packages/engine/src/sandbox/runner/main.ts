import type { Socket } from "node:net";
import { createTunnels, splice } from "../../support/tunnels.ts";
import { NO_BYTES, readFrames, writeFrame } from "../wire/frames.ts";
import type { RequestMessage, RunnerMessage, RunnerSetup, WorkerMessage } from "../wire/messages.ts";
import { type Commands, createCommands } from "./commands.ts";
import { watchDisk } from "./disk.ts";
import { listFolder, readFile, removeFile, writeFile } from "./files.ts";
import { listen, openListeners, unlisten } from "./listeners.ts";
import { connectTo, servedPorts } from "./ports.ts";
import { createPrograms, type Programs } from "./programs.ts";
import { createScanner } from "./scanner.ts";
import { search } from "./search.ts";
import { createShells, type Shells } from "./shells.ts";

// The one program that lives in a sandbox. It serves the worker over its standard input and output.

// Agents stop every `node` to restart a server.
process.title = "proofloop-run";

function send(message: RunnerMessage, bytes?: Buffer): void {
  writeFrame(process.stdout, message, bytes);
}

const tunnels = createTunnels(send);
let started: { setup: RunnerSetup; commands: Commands; shells: Shells; programs: Programs } | undefined;
let scanner: ReturnType<typeof createScanner> | undefined;

let connections = 0;

function forward(socket: Socket, port: number | null): void {
  const id = connections++;
  send({ type: "connection", id, port });
  splice(socket, tunnels.open(id));
}

async function start(setup: RunnerSetup): Promise<null> {
  const proxyVariables = await openListeners(setup.forwardedPorts, forward);
  // The runner's own variables are those of the Docker image, if any.
  const own = { ...(process.env as Record<string, string>), ...proxyVariables };
  const whole = { ...setup, env: { ...own, ...setup.env }, shellEnv: { ...own, ...setup.shellEnv } };
  const commands = createCommands(whole);
  started = { setup, commands, shells: createShells(whole), programs: createPrograms(whole) };
  void watchDisk(setup, () => commands.stopAll("disk_full"));
  return null;
}

async function perform(request: RequestMessage, bytes: Buffer): Promise<{ value: unknown; bytes?: Buffer }> {
  if (request.operation === "start") return { value: await start(request.input) };
  if (!started) throw new Error("The runner has not been started.");
  const { paths, mark } = started.setup;
  switch (request.operation) {
    case "run":
      return started.commands.run(request.id, request.input, (head) => send({ type: "output", id: request.id }, head));
    case "shell":
      return { value: await started.shells.open(request.id, request.input, tunnels.open(request.input.tunnel)) };
    case "resize":
      return { value: started.shells.resize(request.input) };
    case "program":
      return { value: await started.programs.start(request.id, request.input, tunnels.open(request.input.tunnel)) };
    case "stop":
      return started.programs.stop(request.input);
    case "ports":
      return { value: [...servedPorts(mark).keys()] };
    case "connect":
      return { value: await connectTo(mark, request.input, tunnels.open(request.input.tunnel)) };
    case "listen":
      return { value: { port: await listen(0, (socket) => forward(socket, socket.localPort ?? null)) } };
    case "unlisten":
      return { value: unlisten(request.input.port) };
    case "read":
      return readFile(paths.work, request.input);
    case "write":
      return { value: writeFile(paths.work, request.input, bytes) };
    case "remove":
      return { value: removeFile(paths.work, request.input.path) };
    case "list":
      return { value: listFolder(paths.work, request.input.path) };
    case "search":
      return { value: await search(paths, request.input) };
    case "watch":
      scanner = createScanner(paths.work, request.input);
      return { value: null };
    case "scan":
      scanner ??= createScanner(paths.work, { files: [], exclude: [], opaqueFolders: [] });
      return { value: scanner.scan(request.input.paths) };
  }
}

function receive(message: WorkerMessage, bytes: Buffer): void {
  if (message.type === "tunnel") tunnels.receive(message, bytes);
  else if (message.type === "cancel") started?.commands.cancel(message.id);
  else {
    perform(message, bytes).then(
      (reply) => send({ type: "reply", id: message.id, value: reply.value }, reply.bytes ?? NO_BYTES),
      (error: Error) => send({ type: "failure", id: message.id, message: error.message }),
    );
  }
}

async function shutDown(): Promise<void> {
  await started?.commands.stopAll("interrupted");
  process.exit(0);
}

const unlimited = { messageBytes: Number.POSITIVE_INFINITY, payloadBytes: () => Number.POSITIVE_INFINITY };
process.stdin.on(
  "data",
  readFrames(unlimited, (message, bytes) => receive(message as WorkerMessage, bytes)),
);
// The input ends when the worker does, however it died.
process.stdin.on("end", shutDown).on("error", shutDown);
process.stdout.on("error", shutDown);
// Node would open its debugger on this signal.
process.on("SIGUSR1", () => {});
