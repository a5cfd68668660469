import { messageOf } from "@proofloop/engine/protocol";
import { type Config, examine, type Finding, readConfig } from "@proofloop/worker";
import { z } from "zod";
import { reachEngine } from "../engine/reach.ts";
import { print, printable, printableJson } from "../terminal.ts";

const Keys = z.object({ keys: z.array(z.object({ provider: z.string() })) });

async function askServerForProviders(): Promise<string[]> {
  const { client } = await reachEngine({ otherwise: "fail" });
  return (await client.json(Keys, "/keys")).keys.map(({ provider }) => provider);
}

async function findAll(): Promise<Finding[]> {
  let config: Config;
  try {
    config = readConfig(process.env);
  } catch (error) {
    return [{ check: "settings", status: "fail", message: messageOf(error) }];
  }
  return examine(config, askServerForProviders);
}

function lineOf({ check, status, message }: Finding): string {
  return `${status.padEnd(6)}${check.padEnd(13)}${printable(message).replace(/\s*\n\s*/g, " ")}`;
}

/** `proofloop doctor`. Gives the exit code. */
export async function doctorCommand({ json }: { json?: boolean }): Promise<number> {
  const findings = await findAll();
  const ok = findings.every(({ status }) => status !== "fail");
  await print(json ? printableJson({ ok, findings }) : findings.map(lineOf).join("\n"));
  return ok ? 0 : 1;
}
