import type { Bench } from "../bench.ts";

const grey = (text: string): string => `\x1b[0;90m${text}\x1b[0m\r\n`;
const red = (text: string): string => `\x1b[0;31m${text}\x1b[0m\r\n`;

/** Has the project's setup run before a prompt shows, on the screen and not in the log. Aborting skips it. */
export async function setUpInView(bench: Bench, show: (text: string) => void, signal: AbortSignal): Promise<void> {
  if (bench.isSettingUp) show(grey("Waiting for the project's setup, which the agent has started."));
  try {
    const result = await bench.setUpOnce({
      signal,
      async watch(command) {
        show(grey(`Setting up (Ctrl+C skips it): ${command.replace(/\p{Cc}+/gu, " ")}`));
        return { output: (piece) => show(piece.replaceAll("\n", "\r\n")), end: async () => {} };
      },
    });
    if (!result || result.exitCode === 0) return;
    show(red(`The setup ${result.exitCode === null ? "was stopped" : `failed with exit code ${result.exitCode}`}.`));
  } catch (error) {
    if (!signal.aborted) throw error;
    show(grey("The setup was skipped."));
  }
}
