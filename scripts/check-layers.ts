import { cruise, format } from "dependency-cruiser";
import extractOptions from "dependency-cruiser/config-utl/extract-depcruise-options";

const options = await extractOptions("./.dependency-cruiser.cjs");
const { output } = await cruise(["apps", "packages"], options, options.enhancedResolveOptions);
if (typeof output === "string") throw new Error("dependency-cruiser gave a report where its result was wanted.");

// With a TypeScript that it doesn't know, it reads no module and reports success.
if (!output.modules.some(({ source, dependencies }) => source.endsWith("core/reduce.ts") && dependencies.length > 0)) {
  throw new Error("dependency-cruiser did not read the engine. Check that it supports the installed TypeScript.");
}
const report = await format(output, { outputType: "err-long" });
console.log(report.output);
process.exitCode = report.exitCode;
