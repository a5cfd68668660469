export type { Engine, FileSide, TaskPage, User } from "./engine.ts";
