export type Terminals = Record<string, never>;
