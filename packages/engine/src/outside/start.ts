import type { Sandbox } from "../ports/sandbox.ts";
import type { ToolOffer } from "../protocol/index.ts";
import { quoted } from "../support/shell-quote.ts";
import type { Executor } from "./declarations.ts";
import { driver as acp } from "./drivers/acp.ts";
import { driver as claudeCode } from "./drivers/claude-code.ts";
import type { Terms } from "./drivers/driver.ts";
import { openGateway } from "./gateway/index.ts";
import { toolServerAt } from "./gateway/tools.ts";
import type { Session } from "./session.ts";

const DRIVERS = { acp, "claude-code": claudeCode };

/** Where most agents look for a provider unasked. */
const GATEWAY_VARIABLES = {
  ANTHROPIC_BASE_URL: "{{url}}",
  ANTHROPIC_API_KEY: "{{key}}",
  OPENAI_BASE_URL: "{{url}}/v1",
  OPENAI_API_KEY: "{{key}}",
};

interface Job extends Pick<Terms, "model" | "mayEdit" | "mayRun"> {
  executor: Executor;
  sandbox: Sandbox;
  tools: ToolOffer[];
}

/** Starts an outside agent's program in a sandbox, with a gateway of its own. */
export async function startExecutor(session: Session, { executor, sandbox, tools, ...job }: Job): Promise<void> {
  const driver = DRIVERS[executor.protocol];
  const gateway = await openGateway(sandbox, tools, session);
  const { port, key } = gateway;
  // A user chooses it, and it goes into the operator's JSON. The gateway never reads it back.
  const model = job.model.replace(/[^\w.:/@-]/g, "-");
  const terms = { ...job, model, root: sandbox.root, toolServer: toolServerAt(port, key) };
  const filled = (text: string): string =>
    text.replaceAll("{{url}}", `http://127.0.0.1:${port}`).replaceAll("{{key}}", key).replaceAll("{{model}}", model);

  const own = driver.launch(terms);
  const words = [executor.command, ...executor.args.map(filled), ...own.args];
  const variables = Object.entries({ ...GATEWAY_VARIABLES, ...own.env, ...terms.toolServer.env, ...executor.env });
  const env = Object.fromEntries(variables.map(([name, value]) => [name, filled(value)]));
  try {
    const program = await sandbox.startProgram(`exec ${words.map(quoted).join(" ")}`, env);
    session.attach({ gateway, program, link: driver.attach(program, terms, session) });
  } catch (error) {
    await gateway.close();
    throw error;
  }
}
