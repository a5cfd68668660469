export { builtInTools, offerAgentTools, offerTools } from "./offers.ts";
export { runTool } from "./run-tool.ts";
