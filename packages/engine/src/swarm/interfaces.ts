import type { RunState } from "../core/state.ts";
import { unheardChanges } from "../core/swarm/mail.ts";
import { currentUnit, isFinished, standingUnits, swarmOf } from "../core/swarm/state.ts";
import { ALL, type EventBody, type UnitInterface } from "../protocol/index.ts";

export function consumersOf(state: RunState, name: string): string[] {
  const own = currentUnit(state);
  return standingUnits(swarmOf(state)).flatMap((unit) =>
    unit !== own && unit.spec.needs?.includes(name) ? unit.spec.id : [],
  );
}

/** The events that change one of the unit's interfaces, and tell those who need it. */
export function publication(state: RunState, published: UnitInterface): EventBody[] {
  const { name, signature } = published;
  const [from, recipients] = [currentUnit(state).spec.id, consumersOf(state, name)];
  const to = recipients.length === 1 ? `${recipients[0]}` : ALL;
  const notice = { from, to, recipients, type: "notify", text: signature, interface: name } as const;
  return [
    { type: "interface_published", published },
    ...(recipients.length > 0 ? [{ type: "mail_sent", mail: notice } as const] : []),
  ];
}

/** The unit's interfaces that are no longer what finished units were built on. */
export function mismatches(state: RunState): { agreed: UnitInterface; now: string; builders: string[] }[] {
  const { spec, agreed } = currentUnit(state);
  const swarm = swarmOf(state);
  const finished = standingUnits(swarm).filter((unit) => isFinished(swarm.lanes.get(unit.spec.id)));
  return agreed.flatMap((each) => {
    const now = spec.publishes?.find(({ name }) => name === each.name)?.signature ?? each.signature;
    const builders = finished
      .filter((unit) => unheardChanges(swarm, unit).some((mail) => mail.interface === each.name))
      .map((unit) => unit.spec.id);
    return now !== each.signature && builders.length > 0 ? { agreed: each, now, builders } : [];
  });
}
