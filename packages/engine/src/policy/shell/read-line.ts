import type { Node } from "web-tree-sitter";
import { type Call, eitherFolder, type Folders, foldersAfter, outputOf } from "./calls.ts";
import { callsOfFind, scriptOf, withoutPrefix } from "./launchers.ts";
import { loadParser, type Parse } from "./parser.ts";
import { type Expand, type Word, wordOf, wordsOf } from "./words.ts";

const MAX_DEPTH = 400;
/** Counts every script that is parsed and every value that is expanded, since both can multiply. */
const MAX_CHARACTERS = 2_000_000;

export interface CommandLine {
  calls: Call[];
  redirectsToFile: boolean;
  /** The grammar couldn't follow some part, so `calls` is a best effort. */
  hasSyntaxError: boolean;
}

interface Reading extends CommandLine {
  parse: Parse;
  variables: Map<string, string>;
  characters: number;
}

interface Scope {
  reading: Reading;
  depth: number;
  folders: Folders;
  input: string;
  /** Arguments after a redirection, which the grammar files under the redirection. */
  lateWords: Word[];
}

interface Effect {
  output: string;
  /** Where the shell is afterwards if the statement succeeded, and whether or not it did. */
  onSuccess: Folders;
  folders: Folders;
}

/** Every program that a command line would run, as far as its text tells. Null when it is too involved to follow. */
export async function readLine(line: string): Promise<CommandLine | null> {
  const found = { calls: [], redirectsToFile: false, hasSyntaxError: false };
  const reading: Reading = { ...found, parse: await loadParser(), variables: new Map(), characters: 0 };
  try {
    readScript(line, { reading, depth: 0, folders: ["."], input: "", lateWords: [] });
    return reading;
  } catch (error) {
    if (error instanceof RangeError) return null;
    throw error;
  }
}

function spend(scope: Scope, characters: number): Scope {
  scope.reading.characters += characters;
  if (scope.depth > MAX_DEPTH || scope.reading.characters > MAX_CHARACTERS) throw new RangeError("Too involved.");
  return { ...scope, depth: scope.depth + 1 };
}

function readScript(script: string, outer: Scope): Effect {
  const scope = spend(outer, script.length);
  return scope.reading.parse(script, (root) => {
    if (root.hasError) {
      // Bash accepts some lines that the grammar doesn't, and a command may hide in the part that was skipped.
      scope.reading.hasSyntaxError = true;
      for (const piece of script.split(/[\n;&|]+/)) {
        scope.reading.parse(piece, (part) => walk(part, { ...scope, folders: null }));
      }
    }
    return walk(root, scope);
  });
}

function walk(node: Node, outer: Scope): Effect {
  const scope = spend(outer, 0);
  switch (node.type) {
    case "command":
      return walkCommand(node, scope);
    case "redirected_statement":
      return walkRedirected(node, scope);
    case "list":
      return walkList(node, scope);
    case "pipeline":
      return walkEach(node.namedChildren, scope, "piped");
    case "variable_assignment":
      return assign(node, scope);
    case "subshell":
    case "command_substitution":
    case "process_substitution":
      return staying(scope, walkEach(node.namedChildren, scope).output);
    case "function_definition":
    case "for_statement":
    case "c_style_for_statement":
    case "while_statement": {
      // The body runs later or more than once, so a `cd` in it leads to no known place.
      const moves = /\b(cd|pushd|popd|eval)\b/.test(node.text);
      const folders = moves || node.type === "function_definition" ? null : scope.folders;
      const { output } = walkEach(node.namedChildren, { ...scope, folders });
      return staying(moves ? { ...scope, folders } : scope, output);
    }
    case "file_redirect":
      redirect([node], scope);
      return staying(scope, "");
    default:
      return walkEach(node.namedChildren, scope);
  }
}

function staying({ folders }: Scope, output: string): Effect {
  return { output, onSuccess: folders, folders };
}

function walkEach(nodes: Node[], scope: Scope, joined?: "piped"): Effect {
  let { folders, input } = scope;
  const outputs: string[] = [];
  for (const node of nodes) {
    const effect = walk(node, { ...scope, folders, input, lateWords: node === nodes.at(-1) ? scope.lateWords : [] });
    folders = effect.folders;
    if (joined) input = effect.output;
    else if (effect.output) outputs.push(effect.output);
  }
  return { output: joined ? input : outputs.join("\n"), onSuccess: folders, folders };
}

function walkList(node: Node, scope: Scope): Effect {
  const [left, operator, right] = node.children.filter(({ type }) => type !== "comment");
  if (!left || !right) return walkEach(node.namedChildren, scope);
  const needsSuccess = operator?.type === "&&";
  const first = walk(left, { ...scope, lateWords: [] });
  const second = walk(right, { ...scope, folders: needsSuccess ? first.onSuccess : first.folders });
  const folders = eitherFolder(first.folders, second.folders);
  const output = [first.output, second.output].filter(Boolean).join("\n");
  return { output, onSuccess: needsSuccess ? second.onSuccess : folders, folders };
}

function walkRedirected(node: Node, scope: Scope): Effect {
  const body = node.childForFieldName("body");
  const redirects = node.namedChildren.filter(({ type }) => type.endsWith("_redirect"));
  const redirected = redirect(redirects, scope);
  let effect = body ? walk(body, redirected) : staying(scope, "");
  // The grammar files the rest of a heredoc's first line, as in `cat <<EOF | sh`, under the heredoc.
  for (const heredoc of redirects.filter(({ type }) => type === "heredoc_redirect")) {
    const right = heredoc.childForFieldName("right");
    const rest = right ?? heredoc.namedChildren.find(({ type }) => type === "pipeline");
    if (rest) effect = walkEach([rest], { ...scope, folders: effect.folders, input: right ? "" : effect.output });
  }
  return effect;
}

/** The scope in which a command with these redirections runs. */
function redirect(nodes: Node[], outer: Scope): Scope {
  let scope = outer;
  const expand = expander(outer);
  for (const node of nodes) {
    let late: Node[] = [];
    if (node.type === "heredoc_redirect") {
      scope = redirect(node.childrenForFieldName("redirect"), { ...scope, input: heredocText(node, outer) });
      late = node.childrenForFieldName("argument");
    } else if (node.type === "herestring_redirect") {
      scope = { ...scope, input: node.lastNamedChild ? wordOf(node.lastNamedChild, expand).text : "" };
    } else {
      const [target, ...rest] = node.childrenForFieldName("destination");
      const text = target ? wordOf(target, expand).text : "";
      if (!/^\d*(<[^>]|>&\s*(\d+|-)(\s|$)|&?>>?\s*\/dev\/(null|stdout|stderr)(\s|$))/.test(node.text)) {
        scope.reading.redirectsToFile = true;
      }
      if (target?.type === "process_substitution") scope = { ...scope, input: text };
      late = rest;
    }
    scope = { ...scope, lateWords: scope.lateWords.concat(late.flatMap((word) => wordsOf(word, expand))) };
  }
  return scope;
}

function heredocText(node: Node, scope: Scope): string {
  const textOfPart = (part: string): string => node.namedChildren.find(({ type }) => type === part)?.text ?? "";
  const body = textOfPart("heredoc_body");
  if (/["'\\]/.test(textOfPart("heredoc_start")) || !/[$`]/.test(body)) return body;
  // The grammar misses backticks and indented substitutions in a heredoc, but finds them in a string.
  const quoted = `"${body.replace(/\\.|"/gs, (text) => (text === '"' ? '\\"' : text))}"`;
  return scope.reading.parse(quoted, (root) => {
    const [string] = root.descendantsOfType("string");
    const inner = spend(scope, quoted.length);
    if (string && !root.hasError) return wordOf(string, expander(inner)).text;
    for (const substitution of root.descendantsOfType("command_substitution")) walk(substitution, inner);
    return body;
  });
}

function assign(node: Node, scope: Scope): Effect {
  const value = node.childForFieldName("value");
  const text = value ? wordOf(value, expander(scope)).text : "";
  scope.reading.variables.set(node.childForFieldName("name")?.text ?? "", text);
  return staying(scope, "");
}

/** An unknown value stays as it was written, so that a nested script sees an expansion there too. */
function expander(scope: Scope): Expand {
  return (node) => {
    const source = node.text.trimStart();
    const name = /^\$\{?(\w+)\}?$/.exec(source)?.[1];
    const guess = name ? scope.reading.variables.get(name) : walk(node, { ...scope, input: "", lateWords: [] }).output;
    spend(scope, guess?.length ?? 0);
    return guess || source;
  };
}

function walkCommand(node: Node, outer: Scope): Effect {
  const children = node.namedChildren;
  const redirects = children.filter(({ type }) => type.endsWith("_redirect"));
  const scope = redirect(redirects, outer);
  const expand = expander(scope);
  let { input } = scope;
  const words = children.flatMap((child): Word[] => {
    const { type } = child;
    if (type === "variable_assignment") assign(child, scope);
    if (type === "variable_assignment" || type.endsWith("_redirect")) return [];
    if (type !== "process_substitution") return wordsOf((type === "command_name" && child.firstChild) || child, expand);
    input += `\n${expand(child)}`;
    return [{ text: "/dev/fd/63", glob: null }];
  });
  return run({ words: words.concat(scope.lateWords), input, folders: scope.folders }, scope);
}

function run(call: Call, outer: Scope): Effect {
  const scope = spend(outer, call.words.length + call.input.length);
  const unwrapped = withoutPrefix(call);
  if (unwrapped) return run(unwrapped, scope);
  scope.reading.calls.push(call);
  for (const inner of callsOfFind(call)) run(inner, scope);
  const script = scriptOf(call);
  const input = script?.text === call.input ? "" : call.input;
  const { output } = script
    ? readScript(script.text, { ...scope, folders: script.folders, input, lateWords: [] })
    : { output: outputOf(call) };
  const onSuccess = foldersAfter(call);
  return { output, onSuccess, folders: eitherFolder(outer.folders, onSuccess) };
}
