/** The input that says what a call of each tool is about. */
const SUBJECT_FIELDS = new Map([
  ["read", "path"],
  ["list", "path"],
  ["search", "pattern"],
  ["edit", "path"],
  ["write", "path"],
  ["bash", "command"],
  ["ask", "question"],
]);

/** The arguments are as the model wrote them, which may not be JSON. The call's result then says so. */
export function subjectOf(call: { name: string; arguments: string }): string {
  try {
    const subject: unknown = JSON.parse(call.arguments)[SUBJECT_FIELDS.get(call.name) ?? ""];
    return typeof subject === "string" ? subject : "";
  } catch {
    return "";
  }
}
