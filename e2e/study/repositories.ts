import type { LanguageName } from "./languages.ts";

export interface Repository {
  /** On GitHub. Its clone is in a folder named as the part after the slash. */
  name: string;
  language: LanguageName;
  /** The search for commits goes back from this one. */
  pinned: string;
  /** The proof is mended only against `tuned` ones. Move one there as soon as its results lead to a change. */
  set: "tuned" | "held-out";
}

export const REPOSITORIES: Repository[] = [
  { name: "andialbrecht/sqlparse", language: "python", pinned: "60cdc649726b", set: "tuned" },
  { name: "dustin/go-humanize", language: "go", pinned: "4d1d9082551e", set: "tuned" },
  { name: "jshttp/negotiator", language: "javascript", pinned: "14b0a7b88e7e", set: "tuned" },
  { name: "minimistjs/minimist", language: "javascript", pinned: "30b56212c17f", set: "tuned" },
  { name: "mattphillips/deep-object-diff", language: "javascript", pinned: "a24d61fea6d6", set: "tuned" },
  { name: "keleshev/schema", language: "python", pinned: "310a1239b62f", set: "held-out" },
  { name: "google/uuid", language: "go", pinned: "2d3c2a9cc518", set: "held-out" },
  { name: "Masterminds/semver", language: "go", pinned: "71f2b39f5a1f", set: "held-out" },
  { name: "JedWatson/classnames", language: "javascript", pinned: "1a1aa12af09d", set: "held-out" },
  { name: "postcss/postcss-value-parser", language: "javascript", pinned: "898fdfebab49", set: "held-out" },
];
