export { type Address, answeringHandshakes, leaveAddress, readAddress } from "./address.ts";
export { type Config, readConfig } from "./config.ts";
export type { Finding } from "./doctor/finding.ts";
export { examine } from "./doctor/index.ts";
export { type Listener, listen } from "./listen.ts";
export { readMove } from "./move-settings.ts";
export { localUrl } from "./place.ts";
export { type Service, startService } from "./service.ts";
export { openRepositories } from "./workspaces.ts";
