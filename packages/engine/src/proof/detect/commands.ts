export interface Commands {
  setup: string | null;
  checks: string[];
}

export const NOTHING: Commands = { setup: null, checks: [] };
