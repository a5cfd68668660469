import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Problem } from "@proofloop/engine/protocol";
import { z } from "zod";
import type { Options } from "./options.ts";

/** What a later run needs to find the tasks that are already paid for. The server knows the rest. */
const Ledger = z.object({ id: z.uuid(), settings: z.record(z.string(), z.unknown()), batches: z.array(z.uuid()) });
export type Ledger = z.infer<typeof Ledger>;

/** An interruption leaves the old file or the new one. */
export async function writeWhole(path: string, text: string): Promise<void> {
  await writeFile(`${path}.partial`, text, { flush: true });
  await rename(`${path}.partial`, path);
}

export function saveLedger(out: string, ledger: Ledger): Promise<void> {
  return writeWhole(join(out, "run.json"), `${JSON.stringify(ledger, null, 2)}\n`);
}

async function readLedger(path: string): Promise<Ledger> {
  try {
    return Ledger.parse(JSON.parse(await readFile(path, "utf8")));
  } catch {
    throw new Problem("invalid_input", `${path} is not as this command wrote it. Restore it, or give another --out.`);
  }
}

export async function openLedger({ out, settings }: Options): Promise<Ledger> {
  const path = join(out, "run.json");
  const found = existsSync(path) ? await readLedger(path) : { id: randomUUID(), settings, batches: [] };
  const earlier = JSON.stringify(found.settings);
  if (found.batches.length > 0 && earlier !== JSON.stringify(settings)) {
    throw new Problem(
      "invalid_input",
      `${out} holds a run with ${earlier}. Repeat those options, or give another --out.`,
    );
  }
  const ledger = { ...found, settings };
  await mkdir(out, { recursive: true });
  await saveLedger(out, ledger);
  return ledger;
}
