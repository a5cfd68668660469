export { type Config, readConfig } from "./config.ts";
export { type Service, startService } from "./service.ts";
export { openRepositories } from "./workspaces.ts";
