// npm's `prepare`: it runs before `npm pack`, in the clone that npm makes of a git URL, and after an install by hand.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { root } from "./paths.mjs";
import { prepareClone } from "./setup/prepare.mjs";

/**
 * To prepare a git URL, npm runs `npm install` in a temporary clone, and passes `--global` on by mistake. That puts a
 * link to the clone where the package is about to be unpacked, and the package would be deleted with the clone.
 *
 * The same mistake would delete the libraries that npm unpacks meanwhile. But npm finishes a package that bundles any
 * library before it starts on the others, which is why package.json bundles one.
 */
function undoGlobalLink() {
  const prefix = process.env.npm_config_global_prefix;
  if (!prefix || !basename(root).startsWith("git-clone")) return;
  const place = join(prefix, "lib", "node_modules", "proofloop");
  if (!existsSync(place) || realpathSync(place) !== root) return;
  unlinkSync(place);
  mkdirSync(place);
}

undoGlobalLink();
await prepareClone({ pages: true });
