/** `aside` is what nobody edits to fix a fault: generated and vendored files, lock files and changelogs. */
export type FileKind = "source" | "test" | "other" | "aside";

const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join("|")})`;

const BINARY = new RegExp(
  `\\.${anyOf("png jpe?g gif webp avif ico bmp pdf zip gz xz bz2 jar woff2? [ot]tf eot mp[34] wav wasm so dll exe class mo")}$`,
);
const CODE = new RegExp(
  `\\.${anyOf(`[cm]?[jt]sx? vue svelte astro py pyx rb php go rs java kts? scala groovy swift mm? [ch] cc [ch]pp [ch]xx
    cs fs vb dart lua p[lm] r jl exs? erl hs mli? clj[sc]? zig nim sh bash ps1 sql s?css less tf sol proto`)}$`,
);
const ASIDE_FOLDER = new RegExp(
  `(?:^|/)${anyOf(`node_modules _?vendor(?:ed)? third[-_]?party dist _*generated_* __snapshots__ \\.yarn \\.changeset
    changelogs?(?:\\.d)? changes rel(?:ease)?[-_]?notes`)}/`,
);
const ASIDE_NAME = new RegExp(
  anyOf(`[.-]lock(?:\\.json|\\.yaml)?$ ^go\\.sum$ \\.min\\.\\w+$ \\.(?:map|snap|svg|po)$ \\.pb\\.\\w+$ _pb2\\.py$ [._]generated\\.
    ^(?:changelog|changes|history|news|release[-_]?notes|authors|license)(?:[-_.][\\d.]+)?(?:\\.(?:md|rst|txt))?$`),
);
const TEST_FOLDER = /(?:^|\/)_*(?:tests?|specs?|e2e|testdata|fixtures?)_*\//;
const TEST_NAME = /^test_|[._-](?:tests?|spec)\.\w+$|[a-z]Tests?\.\w+$/;
const SAMPLE_FOLDER = /(?:^|\/)(?:docs?|examples?|samples?|playground|bench(?:es|marks?)?)\//;
const GUIDANCE = /(?:^|\/)(?:(?:AGENTS|CLAUDE|SKILL)\.md$|\.(?:claude|cursor)\/rules\/)/;
const GENERATED_MARK = /@generated|generated\b.{0,80}do not (?:edit|modify)/i;
const HEAD_BYTES = 400;

/** Null for what its name shows to be binary. */
export function kindOf(folder: string, name: string): FileKind | null {
  const [place, lowered] = [folder.toLowerCase(), name.toLowerCase()];
  if (BINARY.test(lowered)) return null;
  if (ASIDE_FOLDER.test(place) || ASIDE_NAME.test(lowered)) return "aside";
  if (!CODE.test(lowered)) return "other";
  if (TEST_FOLDER.test(place) || TEST_NAME.test(name)) return "test";
  return SAMPLE_FOLDER.test(place) ? "other" : "source";
}

/** Rules and skills reach an agent by their own way, when they apply. */
export function isGuidance(path: string): boolean {
  return GUIDANCE.test(path);
}

export function saysGenerated(bytes: Buffer): boolean {
  return GENERATED_MARK.test(bytes.toString("latin1", 0, HEAD_BYTES));
}
