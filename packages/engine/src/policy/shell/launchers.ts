import { type Call, type Folders, programOf, textOf } from "./calls.ts";
import { hasOption, splitArguments } from "./options.ts";
import { UNKNOWN_WORD, type Word } from "./words.ts";

/** Programs that only run the rest of their line, each with its options that take a value. */
const PREFIXES = new Map(
  Object.entries({
    sudo: "-u -g -h -p -C -D -R -T -U --user --group --host --prompt --chdir",
    doas: "-u -C",
    env: "-u -C --unset --chdir",
    command: "",
    builtin: "",
    exec: "-a",
    nohup: "",
    setsid: "",
    busybox: "",
    time: "-f -o --format --output",
    timeout: "-s -k --signal --kill-after",
    nice: "-n --adjustment",
    ionice: "-c -n --class --classdata",
    stdbuf: "-i -o -e",
    npx: "-p --package",
    xargs: "-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs",
  }).map(([program, valued]) => [program, valued.split(" ")]),
);

const SHELLS = ["sh", "bash", "dash", "ash", "ksh", "zsh", "source", "."];

/** The call that a prefix such as `sudo` or `timeout 5` makes. Null when this call has no prefix. */
export function withoutPrefix(call: Call): Call | null {
  const program = programOf(call);
  const valued = PREFIXES.get(program);
  if (!valued) return null;
  const args = splitArguments(call.words.slice(1), { valued, leading: true });
  if (program === "command" && hasOption(args, "-v", "-V")) return null;
  const start = program === "timeout" ? 1 : args.operands.findIndex(({ text }) => !/^(\w+=|-$)/.test(text));
  const [first, ...rest] = start === -1 ? [] : args.operands.slice(start);
  if (!first) return null;

  const isSplit = program === "env" && hasOption(args, "-S", "--split-string");
  const words = (isSplit ? first.text.split(/\s+/).map((text): Word => ({ text, glob: null })) : [first]).concat(rest);
  if (program === "xargs") return { ...call, words: [...words, { text: call.input, glob: null }], folders: null };
  return { ...call, words, folders: hasOption(args, "-C", "-D", "--chdir") ? null : call.folders };
}

/** The shell code that a call runs, as for `sh -c`, `eval` or a pipe into a shell. */
export function scriptOf(call: Call): { text: string; folders: Folders } | null {
  const program = programOf(call);
  const args = call.words.slice(1);
  const spelledBy = (words: Word[]): { text: string; folders: Folders } => ({
    text: textOf(words),
    folders: words.every(({ glob }) => glob !== null) ? call.folders : null,
  });
  if (program === "eval") return spelledBy(args);
  if (program === "trap") return { text: textOf(splitArguments(args).operands.slice(0, 1)), folders: null };
  if (program === "su" || program === "flock") {
    const flag = args.findIndex(({ text }) => text === "-c" || text === "--command");
    return flag === -1 ? null : { text: textOf(args.slice(flag + 1)), folders: null };
  }
  if (!SHELLS.includes(program)) return null;
  const shell = splitArguments(args, { valued: ["-o", "-O", "--rcfile", "--init-file"], leading: true });
  if (hasOption(shell, "-c")) return spelledBy(shell.operands.slice(0, 1));
  const readsInput = hasOption(shell, "-s") || /^(-?$|\/dev\/)/.test(shell.operands[0]?.text ?? "");
  return readsInput ? { text: call.input, folders: call.input.includes("$") ? null : call.folders } : null;
}

/** The calls that `find -exec` makes. What it finds lies in its starting points, which therefore stand for `{}`. */
export function callsOfFind(call: Call): Call[] {
  if (programOf(call) !== "find") return [];
  const args = call.words.slice(1);
  const firstTest = args.findIndex(({ text }) => /^[-(!]/.test(text));
  const staysInside = firstTest > 0 && !args.some(({ text }) => text === "-follow");
  const found = staysInside ? args.slice(0, firstTest) : [UNKNOWN_WORD];
  const calls: Call[] = [];
  let open: Call | null = null;
  for (const word of args) {
    if (open && (word.text === ";" || word.text === "+")) open = null;
    else if (open) open.words.push(...(word.text === "{}" ? found : [word]));
    else if (/^-(exec|ok)(dir)?$/.test(word.text)) {
      open = { words: [], input: "", folders: word.text.endsWith("dir") ? null : call.folders };
      calls.push(open);
    }
  }
  return calls;
}
