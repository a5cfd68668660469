import { randomInt } from "node:crypto";
import type { Runs } from "../ports/store.ts";

const ADJECTIVES = `amber bold brave bright brisk calm clear clever cosy crisp eager early fair fleet fresh gentle glad
  golden handy happy hardy keen kind lively lucky mellow merry neat nimble noble patient plucky proud quick quiet ready
  sharp silver snug spry steady sunny swift tidy trusty vivid warm wise`.split(/\s+/);

const ANIMALS = `badger bear beaver bison crane deer dove eagle egret elk falcon ferret finch fox gecko goose hare hawk
  heron ibis koala lark lemur llama lynx marten mole moose newt orca otter owl panda puffin quail raven robin seal
  shrew sparrow stoat stork swan tapir tern vole whale wren`.split(/\s+/);

/** A name like `gentle-fox-42`. The number grows with each clash, so that a full server still finds a free one. */
export function randomName(clashes: number): string {
  const pick = (words: string[]): string | undefined => words[randomInt(words.length)];
  return `${pick(ADJECTIVES)}-${pick(ANIMALS)}-${randomInt(10, 10 ** Math.min(2 + clashes, 12))}`;
}

export async function freeNames(runs: Runs, count: number): Promise<string[]> {
  const names = new Set<string>();
  for (let clashes = 0; names.size < count; clashes++) {
    const wishes = Array.from({ length: count - names.size }, () => randomName(clashes));
    const taken = await runs.takenNames(wishes);
    for (const name of wishes) if (!taken.includes(name)) names.add(name);
  }
  return [...names];
}
