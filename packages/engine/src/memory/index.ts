export { type Recollection, recall } from "./recall.ts";
export { remember } from "./remember.ts";
