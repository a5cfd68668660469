import { posix } from "node:path";
import { splitArguments } from "./options.ts";
import { decodeEscapes, literal, type Word } from "./words.ts";

const MAX_FOLDERS = 8;

/** Every folder that the shell may be in, as globs from where it started. Null when that can't be known. */
export type Folders = string[] | null;

/** One program that a command line runs. */
export interface Call {
  /** The program and its arguments. */
  words: Word[];
  /** As much of its standard input as the command line spells out. */
  input: string;
  folders: Folders;
}

export function programOf({ words }: Call): string {
  return posix.basename(words[0]?.text ?? "");
}

export function textOf(words: Word[]): string {
  return words.map(({ text }) => text).join(" ");
}

/** As much of a call's output as the command line spells out. Other programs are taken to pass their input on. */
export function outputOf(call: Call): string {
  const args = call.words.slice(1);
  switch (programOf(call)) {
    case "echo": {
      const text = textOf(args).replace(/^(-[neE]+ )+/, "");
      return /^-n?e/.test(args[0]?.text ?? "") ? decodeEscapes(text) : text;
    }
    case "printf": {
      const [format = "", ...values] = args.map(({ text }) => text);
      return [decodeEscapes(format).replace(/%[sbq]/g, () => values.shift() ?? ""), ...values].join("\n");
    }
    case "which":
    case "command":
      return args.at(-1)?.text ?? "";
    default:
      return call.input;
  }
}

/** Where the shell is once a call has succeeded. */
export function foldersAfter(call: Call): Folders {
  const program = programOf(call);
  if (program === "popd" || program === "eval") return null;
  if (program !== "cd" && program !== "pushd") return call.folders;
  const target = splitArguments(call.words.slice(1)).operands[0];
  if (!target?.glob || target.text === "-" || target.glob !== literal(target.text).glob) return null;
  const { glob } = target;
  return call.folders?.map((folder) => (glob.startsWith("/") ? glob : posix.join(folder, glob))) ?? null;
}

export function eitherFolder(a: Folders, b: Folders): Folders {
  const both = a && b && [...new Set([...a, ...b])];
  return both && both.length <= MAX_FOLDERS ? both : null;
}
