export { type Config, readConfig } from "./config.ts";
export { type Listener, listen } from "./listen.ts";
export { type Service, startService } from "./service.ts";
export { openRepositories } from "./workspaces.ts";
