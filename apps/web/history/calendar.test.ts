import { afterAll, expect, test, vi } from "vitest";
import { chartEdges, dayText, parseDay } from "./calendar.ts";

vi.stubEnv("TZ", "America/New_York");
afterAll(() => vi.unstubAllEnvs());

test("bars follow the person's days across a change of the clocks", () => {
  const edges = chartEdges({ since: parseDay("2026-03-07"), until: parseDay("2026-03-10") }, 0);
  expect(edges.slice(1).map((edge, place) => (edge - edges[place]) / 3_600_000)).toEqual([24, 23, 24]);
  expect(edges.map(dayText)).toEqual(["2026-03-07", "2026-03-08", "2026-03-09", "2026-03-10"]);
});

test("any range fits a chart", () => {
  const long = chartEdges({ since: parseDay("2000-01-01"), until: parseDay("2999-01-01") }, 0);
  expect(long.length).toBeLessThanOrEqual(93);
  expect(dayText(long.at(-1))).toBe("2999-01-01");
  expect(chartEdges({ since: parseDay("2026-05-02"), until: parseDay("2026-05-01") }, 0)).toHaveLength(2);
  expect(["2026-13-01", "0002-01-01", "soon", null].map(parseDay)).toEqual(Array(4).fill(undefined));
});
