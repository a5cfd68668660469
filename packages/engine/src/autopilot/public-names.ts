/** By a file's name, patterns whose first group is a public name, or several with commas between. */
const DECLARATIONS: [file: RegExp, patterns: RegExp[]][] = [
  [
    /\.[cm]?[jt]sx?$/,
    [
      /^export (?:declare |abstract |async ){0,3}(?:function\*?|class|const|let|var|interface|type|enum) +([\w$]+)/gm,
      /^export (default)\b/gm,
      /^export (?:type )?\{([^}]{0,5000})\}/gm,
      /^(?:module\.)?exports\.([\w$]+) *=/gm,
      /^module\.exports *= *\{([\w$,\s]{0,5000})\}/gm,
    ],
  ],
  [/\.py$/, [/^(?:async def|def|class) +([A-Za-z]\w*)/gm]],
  [/\.go$/, [/^(?:func(?: \([^)\n]{0,200}\))?|type|var|const) +([A-Z]\w*)/gm]],
  [/\.rs$/, [/^[ \t]{0,16}pub (?:async )?(?:fn|struct|enum|trait|type|const|mod) +(\w+)/gm]],
  [/\.proto$/, [/^[ \t]{0,16}(?:rpc|message|service|enum) +(\w+)/gm, /\b(\w{1,100} = \d+);/g]],
  [/\.(graphql|gql)$/, [/^(?:type|input|enum|interface) +(\w+)/gm, /^[ \t]{1,16}(\w+)[(:]/gm]],
  [/(^|\/)(openapi|swagger)[^/]*\.(ya?ml|json)$/i, [/^[ \t]{0,16}["']?(\/[^\s"':]*)["']? *:/gm]],
];

/** What a file offers to other code, as far as its declarations show. Signatures are not compared. */
export function publicNames(path: string, text: string): Set<string> {
  const patterns = DECLARATIONS.flatMap(([file, each]) => (file.test(path) ? each : []));
  const found = patterns.flatMap((pattern) =>
    [...text.matchAll(pattern)].flatMap(([, names = ""]) => names.split(",")),
  );
  return new Set(found.map((name) => name.trim().replace(/^(.+ as|type) /, "")).filter(Boolean));
}
