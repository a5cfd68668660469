import { type ReactNode, useLayoutEffect, useMemo, useRef, useState } from "react";
import { type GraphNode, layOut, type Wire } from "./graph-layout.ts";

const PADDING = 12;

interface GraphProps<Node extends GraphNode> {
  nodes: Node[];
  /** Its lines stand out, unless the pointer or the focus is on another unit. */
  chosen?: string | null;
  /** A line is dashed until all that it comes from is done. */
  isDone?(id: string): boolean;
  children(node: Node, isDense: boolean): ReactNode;
}

/** The units as a list in the order of their dependencies, with lines between them for those who can see. */
export function Graph<Node extends GraphNode>({ nodes, chosen = null, isDone, children }: GraphProps<Node>): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState(0);
  const [pointed, setPointed] = useState<string | null>(null);
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return undefined;
    const measure = (): void => setRoom(element.clientWidth - 2 * PADDING);
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);

  // The nodes are new with every event, and their shape changes only when a unit is split.
  const shape = JSON.stringify(nodes.map(({ id, dependsOn }) => ({ id, dependsOn })));
  const layout = useMemo(() => layOut(JSON.parse(shape), room), [shape, room]);
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const { width, height, middle, nodeWidth, nodeHeight, isDense, wires } = layout;
  const lit = pointed ?? chosen;
  const isLit = ({ from, to }: Wire): boolean => lit !== null && (from.includes(lit) || to.includes(lit));
  // Dozens of dashed lines side by side would only flicker.
  const isMet = (wire: Wire): boolean => !isDone || (isDense && !isLit(wire)) || wire.from.every(isDone);
  const drawn = (test: (wire: Wire) => boolean): string =>
    wires.flatMap((wire) => (test(wire) ? wire.path : [])).join("");

  return (
    <div ref={box} className="flex min-h-full">
      <div className="m-auto shrink-0" style={{ padding: PADDING }}>
        <div className="relative" style={{ width, height }}>
          <svg aria-hidden style={{ left: middle }} className="absolute size-px overflow-visible fill-none">
            {[false, true].map((light) => (
              <g
                key={String(light)}
                className={light ? "stroke-ink" : isDense ? "stroke-edge" : "stroke-faint/60"}
                strokeWidth={light ? 1.5 : 1.25}
              >
                <path d={drawn((wire) => isLit(wire) === light && isMet(wire))} />
                <path d={drawn((wire) => isLit(wire) === light && !isMet(wire))} strokeDasharray="3 3" />
              </g>
            ))}
          </svg>
          <ol aria-label="Dependency graph">
            {layout.nodes.map(({ id, x, y }) => {
              const node = byId.get(id);
              return (
                <li
                  key={id}
                  className="absolute rounded-lg bg-canvas"
                  style={{ left: middle + x - nodeWidth / 2, top: y, width: nodeWidth, height: nodeHeight }}
                  onPointerEnter={() => setPointed(id)}
                  onPointerLeave={() => setPointed(null)}
                  onFocus={() => setPointed(id)}
                  onBlur={() => setPointed(null)}
                >
                  {node && children(node, isDense)}
                  {node?.dependsOn[0] && <span className="sr-only">After {node.dependsOn.join(", ")}</span>}
                </li>
              );
            })}
          </ol>
        </div>
      </div>
    </div>
  );
}
