import type { ProgramEnd } from "../ports/sandbox.ts";

/** Sentences on how a program in a sandbox has ended. */
export function lastWords({ exitCode, complaint, refusedHosts }: ProgramEnd): string[] {
  return [
    ...(exitCode === null ? [] : [`It exited with code ${exitCode}.`]),
    ...(refusedHosts.length > 0
      ? [`The sandbox refused ${refusedHosts.join(", ")}. List a host under \`hosts\` in the repository's settings.`]
      : []),
    ...(complaint.trim() ? [`It printed:\n${complaint.trim()}`] : []),
  ];
}
