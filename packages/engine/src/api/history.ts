export type History = Record<string, never>;
