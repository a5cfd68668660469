export { offerTools } from "./offers.ts";
export { runTool } from "./run-tool.ts";
