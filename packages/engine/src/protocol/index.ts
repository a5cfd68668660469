export * from "./conversation.ts";
export * from "./files.ts";
export * from "./problem.ts";
export * from "./proof.ts";
export * from "./tools.ts";
