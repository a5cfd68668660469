/** Trouble with the desktop or its browser, which an agent or a person is told of, and which ends no task. */
export class DesktopFault extends Error {}

const COMPLAINT_CHARACTERS = 600;

export function failedToStart(what: string, complaint: string): DesktopFault {
  return new DesktopFault(`${what} did not start. ${complaint.trim().slice(-COMPLAINT_CHARACTERS)}`.trim());
}
