export interface Launch {
  program: string;
  args: string[];
  env: Record<string, string | undefined>;
}

export type Order = { id: number } & (
  | ({ type: "start" } & Launch)
  | { type: "input"; piece: string | Uint8Array }
  | { type: "end_input" | "stop" }
);

export type Outcome = { code: number | null; output: Buffer; errors: string } | { failure: string };
export type Report = { id: number } & Outcome;
