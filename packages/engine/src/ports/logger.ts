export interface Logger {
  /** A fault of ours or of the machine's, as opposed to one that a task reports. */
  fault(error: unknown, context: string): void;
  /** Something that an operator may want to find later. */
  info(message: string, fields: Record<string, string | number | null>): void;
}
