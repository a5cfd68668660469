import { stripVTControlCharacters } from "node:util";
import { required } from "../core/state.ts";
import type { CommandResult, Sandbox } from "../ports/sandbox.ts";
import type { WatchCommand } from "../ports/workspace.ts";
import { messageOf, type RepositoryHook } from "../protocol/index.ts";
import { MOST_ANSWER_BYTES } from "./answer.ts";
import { pathsIn } from "./choice.ts";
import type { Hook, HookCall } from "./hook.ts";
import type { Place } from "./places.ts";

/** No scan enters the sandbox's own `.git`, so nothing here can join the change. */
const FOLDER = ".git/proofloop-hook";
const [INPUT, PATHS, ANSWER] = [`${FOLDER}/input.json`, `${FOLDER}/paths`, `${FOLDER}/answer.json`];
const OUTPUT_CHARACTERS = 1500;
/** The hook's own limit comes first. */
const SPARE_MS = 5000;

/** The data goes through files, so none of it is ever part of a command line, and it may be of any size. */
const PRELUDE = [
  `set --; while IFS= read -r -d ''; do proofloop_paths+=("$REPLY"); done <${PATHS}`,
  `set -- "\${proofloop_paths[@]}"; exec <${INPUT};`,
].join("; ");

async function handOver(call: HookCall, sandbox: Sandbox): Promise<void> {
  // The dot keeps a name such as `--force` from being an option.
  const paths = pathsIn(call.data).map((path) => `./${path}\0`);
  const files = { [INPUT]: `${JSON.stringify(call)}\n`, [PATHS]: paths.join(""), [ANSWER]: "" };
  for (const [path, text] of Object.entries(files)) {
    const written = await sandbox.write(path, Buffer.from(text), "100644");
    if ("failure" in written) throw new Error(`${path} could not be written (${written.failure}).`);
  }
}

function failureOf({ end, exitCode, head, tail }: CommandResult): Error {
  const output = stripVTControlCharacters(head + tail).trim();
  const how = end === "exited" ? `It exited with code ${exitCode}` : `It was ended (${end.replace("_", " ")})`;
  return new Error(output ? `${how}:\n${output.slice(-OUTPUT_CHARACTERS)}` : `${how}.`);
}

async function answerIn(sandbox: Sandbox): Promise<unknown> {
  const read = await sandbox.read(ANSWER, { maxBytes: MOST_ANSWER_BYTES, link: "follow" });
  if ("failure" in read && read.failure === "too_large")
    throw new Error(`Its answer is over ${MOST_ANSWER_BYTES} bytes.`);
  const text = "bytes" in read ? new TextDecoder().decode(read.bytes).trim() : "";
  try {
    return JSON.parse(text || "null");
  } catch (error) {
    throw new Error(`What it wrote to $PROOFLOOP_ANSWER is not JSON (${messageOf(error)}).`);
  }
}

export function commandHook({ command, ...terms }: RepositoryHook, place: Place, watch: WatchCommand): Hook {
  let entered: Sandbox | undefined;
  return {
    ...terms,
    source: "repository",
    async ready() {
      entered = await place.enter();
    },
    async run(call, signal) {
      const sandbox = required(entered, "sandbox for its hooks");
      await handOver(call, sandbox);
      const watcher = await watch(command);
      let ran: CommandResult | undefined;
      try {
        ran = await sandbox.run({
          line: `${PRELUDE} ${command}`,
          env: { PROOFLOOP_INPUT: `${sandbox.root}/${INPUT}`, PROOFLOOP_ANSWER: `${sandbox.root}/${ANSWER}` },
          timeoutMs: terms.timeoutSeconds * 1000 + SPARE_MS,
          signal,
          onOutput: (piece) => watcher.output(piece),
        });
      } finally {
        await watcher.end(ran?.exitCode ?? null);
      }
      if (ran.exitCode !== 0) throw failureOf(ran);
      return { answer: await answerIn(sandbox) };
    },
    finish: () => place.leave(),
  };
}
