// What it takes to find an engine. None of it loads one.
export { type Address, knowsKey, readAddress } from "./address.ts";
export { localUrl, type Place, readPlace } from "./place.ts";
export { findSecret } from "./secrets.ts";
