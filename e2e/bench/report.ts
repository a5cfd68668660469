export interface Row {
  name: string;
  figure: number;
  /** What the figure is set against, and its name. */
  baseline: [name: string, figure: number];
  /** The most that the figure should be. */
  goal: number;
}

function shown(value: number): string {
  return value.toFixed(1).padStart(8);
}

/** Printed at once, since the whole run takes minutes. */
export function report({ name, figure, baseline: [baselineName, baseline], goal }: Row): void {
  const verdict = figure <= goal ? "met   " : "MISSED";
  console.log(
    `${name.padEnd(52)}${shown(figure)}   goal ≤${shown(goal)} ${verdict} ${shown(baseline)} ${baselineName}`,
  );
}
