import type { Node } from "web-tree-sitter";
import { assetPath } from "../../support/assets.ts";

/** Gives `visit` the syntax tree of a script. The nodes are freed when it returns. */
export type Parse = <Result>(script: string, visit: (root: Node) => Result) => Result;

let loading: Promise<Parse> | undefined;

export function loadParser(): Promise<Parse> {
  loading ??= load();
  return loading;
}

async function load(): Promise<Parse> {
  const { Language, Parser } = await import("web-tree-sitter");
  await Parser.init();
  const parser = new Parser().setLanguage(await Language.load(assetPath("dist", "tree-sitter-bash.wasm")));
  return (script, visit) => {
    const tree = parser.parse(script);
    if (!tree) throw new Error("The shell parser gave no syntax tree.");
    try {
      return visit(tree.rootNode);
    } finally {
      tree.delete();
    }
  };
}
