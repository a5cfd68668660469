import { groupBy } from "../../client/group-by.ts";

const COLUMN_GAP = 12;
const LINE_GAP = 5;
/** With more units than this, each gets one line of text and not two. */
const MOST_ROOMY = 16;
const ROOMY = { nodeHeight: 54, rowGap: 26, narrowest: 144, widest: 208 };
const DENSE = { nodeHeight: 28, rowGap: 20, narrowest: 104, widest: 168 };

export interface GraphNode {
  id: string;
  dependsOn: string[];
}

/** A stretch of line. Each of `to` comes after each of `from`. */
export interface Wire {
  path: string;
  from: string[];
  to: string[];
}

/** A node's `x` is that of its centre. It and the wires count from `middle`, which is that far from the left edge. */
export interface GraphLayout {
  nodes: { id: string; x: number; y: number }[];
  wires: Wire[];
  isDense: boolean;
  nodeWidth: number;
  nodeHeight: number;
  middle: number;
  width: number;
  height: number;
}

/** A line that has come down as far as the row being placed. */
type Loose = Omit<Wire, "path"> & { x: number };

/** A place in a row: a unit's, or one for lines that pass by on their way to `to`. */
interface Slot {
  id: string | null;
  to: string[];
  feeds: Loose[];
}

/** Each unit as early as its dependencies allow. Those of a cycle, which only a refused plan has, come last. */
function layersOf(nodes: GraphNode[]): string[][] {
  const waiting = new Map(nodes.map((node) => [node.id, node]));
  const layers: string[][] = [];
  while (waiting.size > 0) {
    const ready = [...waiting.values()].filter(({ dependsOn }) => !dependsOn.some((id) => waiting.has(id)));
    const layer = ready.length > 0 ? ready.map(({ id }) => id) : [...waiting.keys()];
    for (const id of layer) waiting.delete(id);
    layers.push(layer);
  }
  return layers;
}

/** Where a slot's lines come from, on average. */
function pull({ feeds }: Slot): number {
  return feeds.reduce((sum, { x }) => sum + x / feeds.length, 0);
}

function slotsOf(row: string[], loose: Loose[]): Slot[] {
  const units = row.map((id) => ({ id, to: [id], feeds: loose.filter(({ to }) => to.includes(id)) }));
  const onward = loose
    .map((line) => ({ ...line, to: line.to.filter((id) => !row.includes(id)) }))
    .filter(({ to }) => to.length > 0);
  // Lines to the same units become one, so that fifty units that feed one do not take fifty places in each row.
  const passing = [...groupBy(onward, ({ to }) => to.join(" ")).values()].map((feeds) => ({
    id: null,
    to: feeds[0]?.to ?? [],
    feeds,
  }));
  return [...units, ...passing].sort((a, b) => pull(a) - pull(b));
}

/** A row's units are centred, so that rows line up, and a line that passes outside them goes straight on if it can. */
function placed(slots: Slot[], nodeWidth: number): (Slot & { x: number })[] {
  let edge = 0;
  const packed = slots.map((slot, place) => {
    const width = slot.id === null ? 0 : nodeWidth;
    edge += width + (slot.id === null && slots[place - 1]?.id === null ? LINE_GAP : COLUMN_GAP);
    return { ...slot, x: edge - width / 2 };
  });
  const units = packed.flatMap(({ id, x }) => (id === null ? [] : x));
  const [first, last] = [Math.min(...units), Math.max(...units)];
  const row = packed.map((slot) => ({ ...slot, x: slot.x - (first + last) / 2 }));
  for (const side of [1, -1]) {
    let reach = (last - first + nodeWidth) / 2 + COLUMN_GAP - LINE_GAP;
    const outside = row.filter(({ x }) => side * x > reach).sort((a, b) => side * (a.x - b.x));
    for (const slot of outside) {
      reach = Math.max(reach + LINE_GAP, side * pull(slot));
      slot.x = side * reach;
    }
  }
  return row;
}

function arrange(nodes: GraphNode[], rows: string[][], nodeWidth: number): GraphLayout {
  const isDense = nodes.length > MOST_ROOMY;
  const { nodeHeight, rowGap } = isDense ? DENSE : ROOMY;
  const height = rows.length * (nodeHeight + rowGap) - rowGap;
  const layout: GraphLayout = { nodes: [], wires: [], isDense, nodeWidth, nodeHeight, middle: 0, width: 0, height };
  let right = 0;
  const unplaced = new Map(nodes.map((node) => [node.id, node]));
  let loose: Loose[] = [];
  for (const [place, row] of rows.entries()) {
    const y = place * (nodeHeight + rowGap);
    const bend = y - rowGap / 2;
    for (const id of row) unplaced.delete(id);
    loose = placed(slotsOf(row, loose), nodeWidth).map(({ id, to, feeds, x }) => {
      const half = id === null ? 0 : nodeWidth / 2;
      layout.middle = Math.max(layout.middle, half - x);
      right = Math.max(right, x + half);
      for (const { x: start, from } of feeds)
        layout.wires.push({ from, to, path: `M${start} ${y - rowGap}C${start} ${bend} ${x} ${bend} ${x} ${y}` });
      if (id === null) {
        const from = [...new Set(feeds.flatMap((feed) => feed.from))];
        layout.wires.push({ from, to, path: `M${x} ${y}v${nodeHeight}` });
        return { x, from, to };
      }
      layout.nodes.push({ id, x, y });
      const dependents = [...unplaced.values()].filter(({ dependsOn }) => dependsOn.includes(id));
      return { x, from: [id], to: dependents.map((node) => node.id) };
    });
  }
  return { ...layout, width: layout.middle + right };
}

/**
 * Top to bottom, in rows that fit `room` pixels where any do. No line goes behind a unit, where it would seem to end
 * there, so the lines take room too, and how much shows only once they are laid.
 */
export function layOut(nodes: GraphNode[], room: number): GraphLayout {
  const { narrowest, widest } = nodes.length > MOST_ROOMY ? DENSE : ROOMY;
  const layers = layersOf(nodes);
  function withRowsOf(perRow: number): GraphLayout {
    const rows = layers.flatMap((layer) =>
      Array.from({ length: Math.ceil(layer.length / perRow) }, (_, row) =>
        layer.slice(row * perRow, (row + 1) * perRow),
      ),
    );
    const tight = arrange(nodes, rows, narrowest);
    const spare = Math.floor((room - tight.width) / perRow);
    const filled = arrange(nodes, rows, Math.min(widest, narrowest + Math.max(spare, 0)));
    return filled.width <= room ? filled : tight;
  }
  const fitting = Math.floor((room + COLUMN_GAP) / (narrowest + COLUMN_GAP));
  const most = Math.max(1, Math.min(fitting, Math.max(...layers.map(({ length }) => length))));
  // Fewer than half as many would trade a little scrolling sideways for a lot of it downward.
  for (let perRow = most; perRow > most / 2; perRow--) {
    const layout = withRowsOf(perRow);
    if (layout.width <= room) return layout;
  }
  return withRowsOf(most);
}
