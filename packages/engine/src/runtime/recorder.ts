import type { RunState } from "../core/state.ts";
import type { WatchCommand } from "../ports/workspace.ts";
import type { CommandSource, EventBody } from "../protocol/index.ts";

/** Streamed pieces wait this long for company, so that a chatty stream makes few events. */
const COALESCE_MS = 80;
/** A person is waiting for the first words of a reply. */
const FIRST_WORDS_MS = 10;

/** Events that depend on the run as it is when they land. It is asked again if the log has moved. */
export type EventsFor = (state: RunState) => EventBody[];

/** How one effect writes to the log. */
export interface Recorder {
  /** Appends the events together, after whatever is waiting. */
  commit(...bodies: EventBody[]): Promise<void>;
  commitFor(eventsFor: EventsFor): Promise<void>;
  streamText(text: string): void;
  /** Forgets streamed text that is still waiting, for when the whole reply is about to be recorded. */
  dropText(): void;
  watch(source: CommandSource): WatchCommand;
  /** Drops what is waiting. */
  close(): void;
}

function joined(last: EventBody | undefined, next: EventBody): EventBody | null {
  if (last?.type === "text_streamed" && next.type === "text_streamed") return { ...last, text: last.text + next.text };
  if (last?.type === "command_output" && next.type === "command_output" && last.commandId === next.commandId) {
    return { ...last, text: last.text + next.text };
  }
  return null;
}

export function createRecorder(append: (eventsFor: EventsFor) => Promise<void>, placeInLog: () => string): Recorder {
  let waiting: EventBody[] = [];
  let timer: NodeJS.Timeout | undefined;
  let hasSpoken = false;

  function takeWaiting(): EventBody[] {
    clearTimeout(timer);
    timer = undefined;
    const taken = waiting;
    waiting = [];
    return taken;
  }

  async function commit(...bodies: EventBody[]): Promise<void> {
    const all = [...takeWaiting(), ...bodies];
    if (all.length > 0) await append(() => all);
  }

  function stream(body: EventBody, waitMs = COALESCE_MS): void {
    const merged = joined(waiting.at(-1), body);
    if (merged) waiting.pop();
    waiting.push(merged ?? body);
    // Whatever makes this append fail makes the effect's own next one fail too, and that one is awaited.
    timer ??= setTimeout(() => commit().catch(() => {}), waitMs);
  }

  return {
    commit,
    commitFor(eventsFor) {
      const earlier = takeWaiting();
      return append((state) => [...earlier, ...eventsFor(state)]);
    },
    streamText(text) {
      stream({ type: "text_streamed", text }, hasSpoken ? COALESCE_MS : FIRST_WORDS_MS);
      hasSpoken = true;
    },
    dropText() {
      waiting = waiting.filter(({ type }) => type !== "text_streamed");
    },
    watch: (source) => async (command) => {
      // Each source runs one command at a time in a lane, and starting one moves `seq` on.
      const commandId = `${source}-${placeInLog()}`;
      await commit({ type: "command_started", commandId, command, source });
      return {
        output: (text) => stream({ type: "command_output", commandId, text }),
        end: async (exitCode, goesOn) =>
          stream({ type: "command_ended", commandId, exitCode, ...(goesOn && { goesOn }) }),
      };
    },
    close: () => void takeWaiting(),
  };
}
