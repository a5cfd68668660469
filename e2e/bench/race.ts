import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { startBareLoop, startProofloop } from "./contenders.ts";
import { CHANGES, msAtTurn, openCourse } from "./course.ts";
import { report } from "./report.ts";
import { opencode, pi } from "./rivals.ts";

if (Object.values(networkInterfaces()).some((addresses) => addresses?.some(({ internal }) => !internal))) {
  throw new Error('The race runs only with no network. Start it with "npm run bench -- race".');
}

const programs = join(process.argv[2] ?? "", "node_modules", ".bin");
const course = await openCourse();
const { modelUrl } = course;
const proofloop = await startProofloop(modelUrl);
const contenders = [proofloop, pi(programs, modelUrl), opencode(programs, modelUrl), await startBareLoop(modelUrl)];
try {
  console.log(`\nAgainst other agents, which have no sandbox. Proofloop's: ${proofloop.sandbox}`);
  const results = await course.run(contenders, { rounds: 1, work: [CHANGES, 400] });
  for (const turn of [40, 400]) {
    const [figure = 0, ofPi = 0, ofOpencode = 0, bare = 0] = results.map((runs) => msAtTurn(runs, turn));
    const name = `turn ${turn}, ${bare.toFixed(1)} in a bare loop (ms)`;
    report({ name, figure, baseline: ["pi", ofPi], goal: ofPi });
    report({ name, figure, baseline: ["opencode", ofOpencode], goal: ofOpencode / 5 });
  }
} finally {
  await Promise.all([...contenders.map((contender) => contender.stop()), course.close()]);
}
