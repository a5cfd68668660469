import { z } from "zod";

const Coordinate = z.int().min(0).max(8192);

export const desktopInputs = {
  screen: z.object({}),
  keyboard: z
    .object({
      text: z
        .string()
        .max(2000)
        .regex(/^([^\p{Cc}\p{Cs}]|[\t\r\n])*$/u, "must hold no control character. Give keys for those")
        .optional(),
      keys: z.string().trim().max(1000).optional(),
    })
    .refine(({ text, keys }) => Boolean(text || keys), "needs text or keys"),
  mouse: z
    .object({
      action: z.enum(["click", "double_click", "right_click", "move", "drag", "scroll"]),
      x: Coordinate,
      y: Coordinate,
      to_x: Coordinate.optional(),
      to_y: Coordinate.optional(),
      steps: z.int().min(-50).max(50).optional(),
    })
    .refine(
      ({ action, to_x, to_y }) => action !== "drag" || (to_x !== undefined && to_y !== undefined),
      "drag needs to_x and to_y",
    ),
  browser: z
    .object({
      action: z.enum(["open", "read", "click", "type", "errors"]),
      url: z.string().trim().max(4096).optional(),
      ref: z.int().min(0).optional(),
      text: z.string().max(20_000).optional(),
      submit: z.boolean().optional(),
    })
    .refine(({ action, url }) => action !== "open" || Boolean(url), "open needs url")
    .refine(({ action, ref }) => !["click", "type"].includes(action) || ref !== undefined, "click and type need ref")
    .refine(({ action, text }) => action !== "type" || text !== undefined, "type needs text"),
};

/** Those that are offered only where a desktop can run. */
export const DesktopTool = z.enum(["screen", "keyboard", "mouse", "browser"]);
export type DesktopTool = z.infer<typeof DesktopTool>;

export function isDesktopTool(name: string): name is DesktopTool {
  return Object.hasOwn(desktopInputs, name);
}
