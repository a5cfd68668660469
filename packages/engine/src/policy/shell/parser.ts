import type { Node, Parser } from "web-tree-sitter";
import { assetPath } from "../../support/assets.ts";

/** Gives `visit` the syntax tree of a script. The nodes are freed when it returns. */
export type Parse = <Result>(script: string, visit: (root: Node) => Result) => Result;

/** Recovery from syntax errors takes quadratic time, during which the server does nothing else. */
const MOST_CPU_MS = 2000;

let loading: Promise<Parser> | undefined;

async function load(): Promise<Parser> {
  const { Language, Parser } = await import("web-tree-sitter");
  await Parser.init();
  return new Parser().setLanguage(await Language.load(assetPath("dist", "tree-sitter-bash.wasm")));
}

/** For one command line. It throws a `RangeError` once the line has cost too much. */
export async function loadParser(): Promise<Parse> {
  loading ??= load();
  const parser = await loading;
  const start = process.cpuUsage();
  const isSpent = (): boolean => process.cpuUsage(start).user > MOST_CPU_MS * 1000;
  return (script, visit) => {
    const tree = isSpent() ? null : parser.parse(script, null, { progressCallback: isSpent });
    if (!tree) {
      // Or the next script would be taken for the rest of this one.
      parser.reset();
      throw new RangeError("Too involved.");
    }
    try {
      return visit(tree.rootNode);
    } finally {
      tree.delete();
    }
  };
}
