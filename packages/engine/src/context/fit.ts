import { inputRoom } from "../core/window.ts";

/** A first prompt that took more would leave the work too little room. */
const AIMED_SHARE = 0.5;
/** The rules bind the agent, so they are cut only where it could hardly work otherwise. */
const SHARE_WITH_RULES = 0.9;
const HALVINGS = [1 / 2, 1 / 4, 1 / 8, 1 / 16, 1 / 64, 0];

/** How much of its material a prompt shows. */
export interface Shape {
  treeDepth: number;
  pastTasks: number;
  /** Whether long files are cut to their first and last lines. */
  endsOnly: boolean;
  /** Of the usual room for all else that an agent can look up or do without. */
  share: number;
  ruleShare: number;
}

export const WHOLE: Shape = {
  treeDepth: Number.POSITIVE_INFINITY,
  pastTasks: 5,
  endsOnly: false,
  share: 1,
  ruleShare: 1,
};

const CUTS: Partial<Shape>[] = [
  { treeDepth: 2 },
  { pastTasks: 2 },
  { endsOnly: true },
  ...HALVINGS.map((share) => ({ share })),
];
const RULE_CUTS: Partial<Shape>[] = [0.75, ...HALVINGS].map((ruleShare) => ({ ruleShare }));

/** The fullest prompt that suits the window, or the smallest if none does. */
export async function fit<Prompt extends { tokens: number }>(
  window: number,
  render: (shape: Shape) => Promise<Prompt>,
): Promise<Prompt> {
  let shape = WHOLE;
  let prompt = await render(shape);
  const stages = [
    { cuts: CUTS, most: window * AIMED_SHARE },
    { cuts: RULE_CUTS, most: inputRoom(window) * SHARE_WITH_RULES },
  ];
  for (const { cuts, most } of stages) {
    for (const cut of cuts) {
      if (prompt.tokens <= most) break;
      shape = { ...shape, ...cut };
      prompt = await render(shape);
    }
  }
  return prompt;
}
