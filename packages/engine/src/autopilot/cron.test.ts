import { expect, test } from "vitest";
import { nextTime } from "./cron.ts";

test.for([
  ["0 9 * * *", "2027-03-13T14:00:00Z", "2027-03-14T13:00:00.000Z"],
  // The clocks skip 2:30 in March, and pass 1:30 twice in November.
  ["30 2 * * *", "2027-03-13T07:30:00Z", "2027-03-14T07:00:00.000Z"],
  ["30 1 * * *", "2027-11-07T05:30:20Z", "2027-11-08T06:30:00.000Z"],
])("%s falls due once a day as New York's clocks change", ([cron, after, next]) => {
  expect(new Date(nextTime({ cron, timezone: "America/New_York" }, Date.parse(after))).toISOString()).toBe(next);
});
