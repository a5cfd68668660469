/** Wider than this, lines are harder to follow than the names beside them. */
const MOST_RAILS = 12;

interface Node {
  id: string;
  dependsOn: string[];
}

/** Each after all that it depends on, and otherwise as given. */
function inOrder<Each extends Node>(nodes: Each[]): Each[] {
  const waiting = new Map(nodes.map((node) => [node.id, node]));
  function withDependencies(id: string): Each[] {
    const node = waiting.get(id);
    waiting.delete(id);
    return node ? [...node.dependsOn.flatMap(withDependencies), node] : [];
  }
  return nodes.flatMap(({ id }) => withDependencies(id));
}

/** `rails` are those that come down from the row above, and `goesOn` tells which of them a later row needs. */
function rowOf(
  rails: (string | null)[],
  { dependsOn, column, mark }: Node & { column: number; mark: string },
  goesOn: (id: string) => boolean,
): string {
  const joined = [column, ...dependsOn.map((id) => rails.indexOf(id)).filter((place) => place >= 0)];
  const [left, right] = [Math.min(...joined), Math.max(...joined)];
  const cells = Array.from({ length: Math.max(rails.length, column + 1) }, (_, place) => {
    const rail = rails[place];
    const gap = place >= left && place < right ? "─" : " ";
    if (place === column) return mark + gap;
    if (!rail) return gap + gap;
    if (!joined.includes(place)) return `│${gap}`;
    const [first, between, last] = goesOn(rail) ? "├┼┤" : "╰┴╯";
    return `${place === left ? first : place === right ? last : between}${gap}`;
  });
  return cells.join("").trimEnd();
}

/** A row for each node. A rail runs down from its mark, and branches to each node that depends on it. */
export function drawGraph<Each extends Node>(
  nodes: Each[],
  markOf: (node: Each) => string,
): { node: Each; drawing: string }[] {
  const ordered = inOrder(nodes);
  let rails: (string | null)[] = [];
  const rows = ordered.map((node, place) => {
    const goesOn = (id: string): boolean => ordered.slice(place + 1).some(({ dependsOn }) => dependsOn.includes(id));
    const column = [...rails, null].indexOf(null);
    const drawing = rowOf(rails, { ...node, column, mark: markOf(node) }, goesOn);
    rails[column] = node.id;
    rails = rails.map((id) => (id && goesOn(id) ? id : null));
    return { node, drawing };
  });
  return rails.length > MOST_RAILS ? ordered.map((node) => ({ node, drawing: markOf(node) })) : rows;
}
