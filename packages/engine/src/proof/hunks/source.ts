import { posix } from "node:path";
import { isManifest } from "../manifests.ts";
import { belongsToTests } from "../paths.ts";

const DEPENDENCIES =
  /^(.+\.lockb?|.+-lock\.(json|yaml)|npm-shrinkwrap\.json|go\.(mod|sum)|requirements[\w.-]*\.txt|Pipfile|Gemfile)$/;
const GENERATED = /(^|\/)(dist|vendor|node_modules|_*generated_*)\/|\.(min\.(js|css)|(js|css)\.map|pb\.go)$|_pb2\.py$/;
const GENERATED_MARK = /^\W*(@generated\b|Code generated .* DO NOT EDIT)/m;
/** Markdown elsewhere may be a template or a prompt, which a test can notice. */
const DOCUMENTS =
  /^[^/]+\.(md|rst|adoc)$|(^|\/)docs?\/.*\.(mdx?|rst|adoc|txt|png|jpe?g|gif|svg)$|(^|\/)(README|CHANGELOG|CHANGES|LICEN[CS]E|NOTICE|AUTHORS)(\.(md|rst|txt))?$/;
const HOUSEKEEPING = /^\.(github|changeset|vscode)\/|(^|\/)\.(gitignore|gitattributes|editorconfig)$/;

/** Whether a test could be expected to notice a change to this path. */
export function isSourcePath(path: string): boolean {
  if (belongsToTests(path) || isManifest(path) || DEPENDENCIES.test(posix.basename(path))) return false;
  return ![GENERATED, DOCUMENTS, HOUSEKEEPING].some((pattern) => pattern.test(path));
}

export function saysItIsGenerated(bytes: Buffer): boolean {
  return GENERATED_MARK.test(bytes.toString("latin1", 0, 500));
}
