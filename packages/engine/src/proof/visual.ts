import { Browser } from "../desktop/browser.ts";
import { DesktopFault } from "../desktop/fault.ts";
import { difference } from "../desktop/pictures.ts";
import { startWebServer } from "../desktop/web-server.ts";
import type { Blobs, Overlay } from "../ports/workspace.ts";
import {
  type Checkpoint,
  type ComparedPage,
  isProblem,
  messageOf,
  type PageShot,
  type PreviewSettings,
  startOf,
  type VisualEvidence,
} from "../protocol/index.ts";
import type { ProofContext } from "./run.ts";

const NO_COMMAND = "Nothing says how the server starts. Add `preview.command` to .proofloop/config.yaml.";

interface Side {
  name: "A" | "B";
  overlay: Overlay;
  onProblem(cause: string): void;
}

/** A page that can't be photographed is no reason to stop the task. */
async function unlessFaulty(
  work: Promise<void>,
  { signal }: ProofContext,
  { onProblem }: Pick<Side, "onProblem">,
): Promise<void> {
  await work.catch((error: unknown) => {
    if (signal.aborted || isProblem(error)) throw error;
    onProblem(startOf(messageOf(error), 1000).replaceAll("\0", ""));
  });
}

async function photograph(
  context: ProofContext,
  { pages = [], ...server }: PreviewSettings & { command: string },
  side: Side,
): Promise<Map<string, PageShot>> {
  const { project, signal } = context;
  const shots = new Map<string, PageShot>();
  const workspace = await project.openWorkspace(side.overlay, signal);
  const close = (): void => void workspace.close().catch(() => {});

  async function visitAll(): Promise<void> {
    const setup = await workspace.setUp({ signal, watch: context.watch(side.name) });
    if (setup && setup.exitCode !== 0) throw new DesktopFault("The setup failed.");
    const origin = `http://localhost:${await startWebServer(workspace.sandbox, { ...server, signal })}`;
    let browser: Browser | undefined;
    for (const path of pages) {
      const tab = browser?.isUp ? browser : await Browser.start(workspace.sandbox, { isShown: false });
      browser = tab;
      const visit = async (): Promise<void> => {
        await tab.open(origin + path);
        const picture = await project.blobs.put(await tab.photograph());
        shots.set(path, { picture, errors: tab.watch.errors.map((error) => error.replaceAll(origin, "")) });
      };
      await unlessFaulty(visit(), context, side);
    }
  }

  signal.addEventListener("abort", close);
  try {
    await unlessFaulty(visitAll(), context, side);
    return shots;
  } finally {
    signal.removeEventListener("abort", close);
    await workspace.close();
  }
}

async function differenceOf(blobs: Blobs, before: PageShot, after: PageShot): Promise<ComparedPage["difference"]> {
  const { png, ...measure } = await difference(await blobs.get(before.picture), await blobs.get(after.picture));
  return { picture: await blobs.put(png), ...measure };
}

/** An old error is not made new by a line that has moved, or by a bundle's new hash. */
function gistOf(error: string): string {
  return error.replace(/ at \S.*:\d+:\d+\)?$/, "").replace(/\?\S*/g, "");
}

/** Each page on the base and on the change, in fresh sandboxes. It informs the person, and has no part in the verdict. */
export async function comparePages(
  context: ProofContext,
  preview: PreviewSettings,
  checkpoint: Checkpoint,
): Promise<VisualEvidence> {
  const { command, pages = [] } = preview;
  if (!command) return { pages: [], problems: [NO_COMMAND] };
  const evidence: VisualEvidence = { pages: [], problems: [] };
  const tell = (where: string): Pick<Side, "onProblem"> => ({
    onProblem: (cause) => void evidence.problems.push(`${where}: ${cause}`),
  });
  const overlay = new Map([...checkpoint].map(([path, { after }]) => [path, after]));
  const base = await photograph(
    context,
    { ...preview, command },
    { name: "A", overlay: new Map(), ...tell("On the base") },
  );
  const change = await photograph(context, { ...preview, command }, { name: "B", overlay, ...tell("On the change") });
  for (const path of pages.filter((each) => base.has(each) || change.has(each))) {
    const [before = null, after = null] = [base.get(path), change.get(path)];
    const known = new Set(before?.errors.map(gistOf));
    const newErrors = after?.errors.filter((error) => !known.has(gistOf(error))) ?? [];
    const page: ComparedPage = { path, before, after, difference: null, newErrors };
    const compare = async (): Promise<void> => {
      page.difference = before && after && (await differenceOf(context.project.blobs, before, after));
    };
    await unlessFaulty(compare(), context, tell(path));
    evidence.pages.push(page);
  }
  return evidence;
}
