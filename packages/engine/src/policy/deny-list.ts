import ignore, { type Ignore } from "ignore";

const EXAMPLE_WORDS = ["example", "sample", "template", "tmpl", "dist", "defaults", "schema"];

export const DEFAULT_DENY_LIST = [
  ...[".env", ".env.*", "*.env"],
  ...EXAMPLE_WORDS.flatMap((word) => [`!.env*.${word}`, `!.env.${word}.*`, `!${word}.env`, `!*.${word}.env`]),
  ...["rsa", "dsa", "ecdsa", "ed25519"].flatMap((kind) => [`id_${kind}*`, `*_${kind}`, `!id_${kind}*.pub`]),
  ...["*.pem", "*.key", "*.p8", "*.p12", "*.pfx", "*.ppk", "*.jks", "*.keystore", "*.kdbx", "secring.gpg"],
  ...[".netrc", "_netrc", ".git-credentials", ".pgpass", ".pypirc", ".htpasswd", ".vault-token"],
  ...["**/.aws/credentials", "**/.docker/config.json", "**/.kube/config", "*.tfstate", "*.tfstate.backup"],
  // A folder such as `sign_rsa` or `api.key` holds source code.
  ...["!*_rsa/", "!*_dsa/", "!*_ecdsa/", "!*_ed25519/", "!*.key/", "!*.pem/", "!*.keystore/", "!?*.env/"],
];

function rulesOf(patterns: string[]): Ignore {
  return ignore({ ignorecase: true, allowRelativePaths: true }).add(patterns.map((pattern) => pattern.trim()));
}

/** Text that every path which the pattern matches must hold. Empty where that is not plain to see. */
function surePartOf(pattern: string): string {
  const parts = /[[\\]/.test(pattern) ? [] : (pattern.match(/[\w.-]+/g) ?? []);
  return parts.sort((a, b) => b.length - a.length)[0] ?? "";
}

/** Clears most paths at once. Trying each rule on each path would be most of the time to open a large repository. */
function suspectsOf(patterns: string[]): RegExp {
  const denying = patterns.map((pattern) => pattern.trim()).filter((pattern) => /^[^!]/.test(pattern));
  return new RegExp(denying.map((pattern) => surePartOf(pattern).replaceAll(".", "\\.")).join("|"), "i");
}

/**
 * Tells which paths are kept from agents. Patterns are in gitignore syntax, in any letter case.
 * Either list can lift a default with `!pattern`, but a repository can't lift what the operator added.
 */
export function createDenyList(operator: string[], repository: string[]): (path: string) => boolean {
  const binding = rulesOf(operator);
  const patterns = [...DEFAULT_DENY_LIST, ...operator, ...repository];
  const [all, suspects] = [rulesOf(patterns), suspectsOf(patterns)];
  return (path) =>
    path !== "" && suspects.test(path) && (all.ignores(path) || (operator.length > 0 && binding.ignores(path)));
}
