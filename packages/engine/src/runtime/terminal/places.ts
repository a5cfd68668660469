export const SHELLS_PER_TASK = 6;
const SHELLS_PER_USER = 12;
const SHELLS_PER_WORKER = 48;

export const TOO_MANY_IN_TASK = `A task may have ${SHELLS_PER_TASK} shells. Close one first.`;

/** Counts the shells on one worker. */
export class ShellPlaces {
  private readonly taken = new Set<{ id: string; owner: string }>();

  /** Gives the way to free the place again, or else why there is none. */
  take({ id, owner }: { id: string; owner: string }): { free(): void } | { refusal: string } {
    const all = [...this.taken];
    if (all.filter((run) => run.id === id).length >= SHELLS_PER_TASK) return { refusal: TOO_MANY_IN_TASK };
    if (all.filter((run) => run.owner === owner).length >= SHELLS_PER_USER) {
      return { refusal: `You may have ${SHELLS_PER_USER} shells. Close one in another task first.` };
    }
    if (all.length >= SHELLS_PER_WORKER) {
      return { refusal: `The worker has ${SHELLS_PER_WORKER} shells open, which is the most. Try again later.` };
    }
    const place = { id, owner };
    this.taken.add(place);
    return { free: () => void this.taken.delete(place) };
  }
}
