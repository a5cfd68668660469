/** Splits a bill, in cents, into one share for each person. */
export function splitBill(total, people) {
  if (!Number.isInteger(people) || people < 1) {
    throw new RangeError("A bill needs at least one person.");
  }
  const share = Math.floor(total / people);
  return Array.from({ length: people }, () => share);
}
