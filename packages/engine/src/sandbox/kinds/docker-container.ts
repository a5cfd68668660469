import type { Duplex } from "node:stream";
import { PassThrough } from "node:stream";
import type Docker from "dockerode";
import { splitRecords } from "../wire/frames.ts";
import { MAX_COMPLAINT_CHARACTERS } from "./child.ts";
import { hasStatus } from "./docker-daemon.ts";
import type { RunnerProcess } from "./kind.ts";

const STANDARD_OUTPUT = 1;
const REMOVAL_MS = 30_000;

/** `container.attach` sends its options as a body too, which now and then lands on the container's input. */
function attach(docker: Docker, id: string): Promise<Duplex> {
  const request = {
    path: `/containers/${id}/attach?`,
    method: "POST",
    options: { stream: true, stdin: true, stdout: true, stderr: true },
    file: Buffer.alloc(0),
    isStream: true,
    hijack: true,
    statusCodes: { 200: true, 404: "no such container", 500: "server error" },
  };
  return new Promise((resolve, reject) => {
    docker.modem.dial(request, (error, stream) => (error ? reject(error) : resolve(stream as Duplex)));
  });
}

export async function removeContainer(container: Docker.Container): Promise<void> {
  try {
    await container.remove({ force: true, v: true }).catch((error) => {
      // The daemon is already removing it.
      if (!hasStatus(error, 409)) throw error;
      return container.wait({ condition: "removed", abortSignal: AbortSignal.timeout(REMOVAL_MS) });
    });
  } catch (error) {
    if (!hasStatus(error, 404)) throw error;
  }
}

function runnerOver(stream: Duplex, container: Docker.Container): RunnerProcess {
  const output = new PassThrough();
  let complaint = "";
  const split = splitRecords(
    (header) => header.readUInt32BE(4),
    (header, body) => {
      if (header[0] === STANDARD_OUTPUT) output.write(body);
      else complaint = (complaint + body).slice(0, MAX_COMPLAINT_CHARACTERS);
    },
  );
  stream.on("data", split);
  stream.on("error", () => stream.destroy()).on("end", () => stream.destroy());
  stream.on("close", () => output.end());
  return {
    input: stream,
    output,
    complaint: () => complaint.trim(),
    // With the daemon gone, so is the container, or else `reap` finds it.
    stop: () =>
      removeContainer(container)
        .catch(() => {})
        .finally(() => stream.destroy()),
  };
}

/** The container ends and removes itself when its input closes, so it does not outlive a worker that is killed. */
export async function startContainer(docker: Docker, options: Docker.ContainerCreateOptions): Promise<RunnerProcess> {
  const container = await docker.createContainer({
    ...options,
    Tty: false,
    OpenStdin: true,
    StdinOnce: true,
    HostConfig: { ...options.HostConfig, AutoRemove: true, Init: true, LogConfig: { Type: "none", Config: {} } },
  });
  try {
    const runner = runnerOver(await attach(docker, container.id), container);
    await container.start();
    return runner;
  } catch (error) {
    await removeContainer(container);
    throw error;
  }
}
