import type { Enclosure } from "./kinds/kind.ts";
import type { NetworkSettings } from "./network/settings.ts";

/** So that no command waits for a person who is not there. Nothing forces colour, which changes what tests see. */
export const UNATTENDED = {
  CI: "true",
  TERM: "dumb",
  PAGER: "cat",
  GIT_PAGER: "cat",
  EDITOR: "true",
  VISUAL: "true",
  GIT_EDITOR: "true",
  GIT_TERMINAL_PROMPT: "0",
  DEBIAN_FRONTEND: "noninteractive",
  PYTHONUNBUFFERED: "1",
  PIP_NO_INPUT: "1",
  COREPACK_ENABLE_DOWNLOAD_PROMPT: "0",
};

export const ATTENDED = { TERM: "xterm-256color", COLORTERM: "truecolor" };

/** So that no program calls home unasked. */
const QUIET = {
  PIP_DISABLE_PIP_VERSION_CHECK: "1",
  npm_config_update_notifier: "false",
  npm_config_fund: "false",
  npm_config_audit: "false",
};

/** What every command and shell starts with. The runner adds the proxy's address, and a Docker image its own variables. */
export function commandEnvironment(enclosure: Enclosure, network: NetworkSettings): Record<string, string> {
  return {
    LANG: "C.UTF-8",
    ...QUIET,
    ...network.mirrorVariables,
    ...Object.fromEntries(network.certificateVariables.map((name) => [name, enclosure.certificates])),
    ...enclosure.env,
    HOME: enclosure.paths.home,
  };
}
