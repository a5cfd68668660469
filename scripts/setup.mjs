import { prepareClone } from "./setup/prepare.mjs";

await prepareClone({ pages: true });
