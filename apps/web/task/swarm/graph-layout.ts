import { groupBy } from "../../client/group-by.ts";

export const NODE_HEIGHT = 54;
const WIDEST_NODE = 208;
const NARROWEST_NODE = 144;
const COLUMN_GAP = 12;
const ROW_GAP = 26;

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

/** `x` counts from the middle, and is that of a node's centre. */
export interface GraphLayout {
  nodes: { id: string; x: number; y: number }[];
  wires: Wire[];
  nodeWidth: number;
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
  const packed = slots.map((slot) => {
    const width = slot.id === null ? 0 : nodeWidth;
    edge += width + COLUMN_GAP;
    return { ...slot, x: edge - width / 2 };
  });
  const units = packed.flatMap(({ id, x }) => (id === null ? [] : x));
  const [first, last] = [Math.min(...units), Math.max(...units)];
  const row = packed.map((slot) => ({ ...slot, x: slot.x - (first + last) / 2 }));
  for (const side of [1, -1]) {
    let reach = (last - first + nodeWidth) / 2;
    const outside = row.filter(({ x }) => side * x > reach).sort((a, b) => side * (a.x - b.x));
    for (const slot of outside) {
      reach = Math.max(reach + COLUMN_GAP, side * pull(slot));
      slot.x = side * reach;
    }
  }
  return row;
}

/** Top to bottom, in rows that fit `room` pixels. No line goes behind a unit, where it would seem to end there. */
export function layOut(nodes: GraphNode[], room: number): GraphLayout {
  const layers = layersOf(nodes);
  // One line can pass on either side.
  const inner = room - COLUMN_GAP;
  const fitting = Math.max(1, Math.floor(inner / (NARROWEST_NODE + COLUMN_GAP)));
  const perRow = Math.min(fitting, Math.max(1, ...layers.map(({ length }) => length)));
  const nodeWidth = Math.max(NARROWEST_NODE, Math.min(WIDEST_NODE, Math.floor(inner / perRow) - COLUMN_GAP));
  const rows = layers.flatMap((layer) =>
    Array.from({ length: Math.ceil(layer.length / perRow) }, (_, row) => layer.slice(row * perRow, (row + 1) * perRow)),
  );
  const height = rows.length * (NODE_HEIGHT + ROW_GAP) - ROW_GAP;
  const layout: GraphLayout = { nodes: [], wires: [], nodeWidth, width: 0, height };
  const unplaced = new Map(nodes.map((node) => [node.id, node]));
  let loose: Loose[] = [];
  for (const [place, row] of rows.entries()) {
    const y = place * (NODE_HEIGHT + ROW_GAP);
    const bend = y - ROW_GAP / 2;
    for (const id of row) unplaced.delete(id);
    loose = placed(slotsOf(row, loose), nodeWidth).map(({ id, to, feeds, x }) => {
      layout.width = Math.max(layout.width, 2 * Math.abs(x) + (id === null ? 0 : nodeWidth));
      for (const { x: start, from } of feeds)
        layout.wires.push({ from, to, path: `M${start} ${y - ROW_GAP}C${start} ${bend} ${x} ${bend} ${x} ${y}` });
      if (id === null) {
        const from = [...new Set(feeds.flatMap((feed) => feed.from))];
        layout.wires.push({ from, to, path: `M${x} ${y}v${NODE_HEIGHT}` });
        return { x, from, to };
      }
      layout.nodes.push({ id, x, y });
      const dependents = [...unplaced.values()].filter(({ dependsOn }) => dependsOn.includes(id));
      return { x, from: [id], to: dependents.map((node) => node.id) };
    });
  }
  return layout;
}
