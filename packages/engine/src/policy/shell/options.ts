import type { Word } from "./words.ts";

export interface Arguments {
  /** Each option by itself and without its value: `-rf` gives `-r` and `-f`. */
  options: string[];
  operands: Word[];
}

/**
 * Splits arguments as getopt does. `valued` lists the options that take a value.
 * With `leading`, options end at the first operand, as for a program that runs another.
 */
export function splitArguments(words: Word[], rules: { valued?: string[]; leading?: boolean } = {}): Arguments {
  const { valued = [], leading = false } = rules;
  const options: string[] = [];
  const operands: Word[] = [];
  let isValue = false;
  for (const [index, word] of words.entries()) {
    const { text } = word;
    if (isValue) isValue = false;
    else if (text === "--") return { options, operands: operands.concat(words.slice(index + 1)) };
    else if (text.startsWith("--")) {
      options.push(text.replace(/=.*/s, ""));
      isValue = valued.includes(text);
    } else if (/^-./.test(text)) {
      const letters = [...text.slice(1)].map((letter) => `-${letter}`);
      const takesValue = letters.findIndex((letter) => valued.includes(letter));
      options.push(...new Set(takesValue === -1 ? letters : letters.slice(0, takesValue + 1)));
      isValue = takesValue === letters.length - 1;
    } else if (leading) return { options, operands: words.slice(index) };
    else operands.push(word);
  }
  return { options, operands };
}

/** Whether one of the named options is there. A long one may be cut short, as in `--recur`. */
export function hasOption({ options }: Arguments, ...names: string[]): boolean {
  return options.some((option) =>
    names.some((name) => (option.length > 2 ? name.startsWith(option) : name === option)),
  );
}
