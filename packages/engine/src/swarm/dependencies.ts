import { z } from "zod";
import type { FileStep } from "../core/checkpoints.ts";
import { parseObject } from "../models/json.ts";
import type { Blobs } from "../ports/workspace.ts";
import type { FileVersion } from "../protocol/index.ts";

type Versions = [name: string, version: string][];

const Section = z.record(z.string(), z.string()).catch({});
const NPM_SECTIONS = ["dependencies", "devDependencies", "optionalDependencies"];

function matches(text: string, line: RegExp): Versions {
  return [...text.matchAll(line)].map(([, name = "", version = ""]) => [name, version.replace(/\s/g, "")]);
}

const MANIFESTS: { ecosystem: string; path: RegExp; read(text: string): Versions }[] = [
  {
    ecosystem: "npm",
    path: /(^|\/)package\.json$/,
    read(text) {
      const manifest = parseObject(text);
      return NPM_SECTIONS.flatMap((section) => Object.entries(Section.parse(manifest?.[section])));
    },
  },
  {
    ecosystem: "pip",
    path: /(^|\/)requirements[^/]*\.txt$/,
    read: (text) =>
      matches(text, /^([\w.-]+)(?:\[.*\])?[ \t]*([<>=!~][^;#\r\n\\]*)/gm).map(([name, version]) => [
        name.toLowerCase().replace(/[_.]/g, "-"),
        version,
      ]),
  },
  { ecosystem: "go", path: /(^|\/)go\.mod$/, read: (text) => matches(text, /^(?:require)?[ \t]+(\S+) (v\S+)/gm) },
];

interface Wish {
  ecosystem: string;
  name: string;
  version: string;
  path: string;
}

/** The dependencies that these steps add, or move to another version. */
async function wishesIn(steps: FileStep[], blobs: Blobs): Promise<Wish[]> {
  const wishes: Wish[] = [];
  for (const { path, before, after } of steps) {
    const manifest = MANIFESTS.find((each) => each.path.test(path));
    if (!manifest) continue;
    const read = async (side: FileVersion | null): Promise<Versions> =>
      side ? manifest.read(new TextDecoder().decode(await blobs.get(side.blob))) : [];
    const old = new Map(await read(before));
    for (const [name, version] of await read(after))
      if (old.get(name) !== version) wishes.push({ ecosystem: manifest.ecosystem, name, version, path });
  }
  return wishes;
}

/** Packages of which two changes ask for different versions, in one manifest or in two. Git may merge those cleanly. */
export async function clashesBetween(
  { ours, theirs }: { ours: FileStep[]; theirs: FileStep[] },
  blobs: Blobs,
): Promise<{ ours: Wish; theirs: Wish }[]> {
  const own = await wishesIn(ours, blobs);
  const others = own.length > 0 ? await wishesIn(theirs, blobs) : [];
  return own.flatMap((wish) => {
    const rival = others.find(
      ({ ecosystem, name, version }) => ecosystem === wish.ecosystem && name === wish.name && version !== wish.version,
    );
    return rival ? { ours: wish, theirs: rival } : [];
  });
}
