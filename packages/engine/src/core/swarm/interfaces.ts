import { ALL, type EventBody, type UnitInterface } from "../../protocol/index.ts";
import { unheardChanges } from "./mail.ts";
import { isFinished, type Swarm, standingUnits, type Unit } from "./state.ts";

function isDone({ lanes }: Swarm, { spec }: Unit): boolean {
  return isFinished(lanes.get(spec.id));
}

export function publishes({ spec }: Unit, name: string | undefined): boolean {
  return spec.publishes?.some((each) => each.name === name) ?? false;
}

export function consumersOf(swarm: Swarm, name: string): string[] {
  return standingUnits(swarm).flatMap((unit) =>
    unit.spec.needs?.includes(name) && !publishes(unit, name) ? unit.spec.id : [],
  );
}

/** Word of an interface that has changed, whether its agent, the overseer or a conflict has changed it. */
export function dueNotice(swarm: Swarm): EventBody | null {
  for (const { spec } of standingUnits(swarm)) {
    for (const { name, signature } of spec.publishes ?? []) {
      const recipients = swarm.announced.get(name) === signature ? [] : consumersOf(swarm, name);
      const [first, second] = recipients;
      if (first === undefined) continue;
      const mail = { from: spec.id, to: second ? ALL : first, recipients, text: signature, interface: name };
      return { type: "mail_sent", mail: { ...mail, type: "notify" } };
    }
  }
  return null;
}

/** A finished unit is checked again once the change to an interface that it needs has landed. */
export function dueAgain(swarm: Swarm): EventBody | null {
  const units = standingUnits(swarm);
  const hasLanded = (name?: string): boolean => units.every((unit) => !publishes(unit, name) || isDone(swarm, unit));
  const stale = units.find(
    (unit) => isDone(swarm, unit) && unheardChanges(swarm, unit).some((mail) => hasLanded(mail.interface)),
  );
  return stale ? { type: "unit_reopened", lane: stale.spec.id } : null;
}

/** A unit's interfaces that are no longer what finished units were built on. */
export function mismatches(
  swarm: Swarm,
  { spec, agreed }: Unit,
): { agreed: UnitInterface; now: string; builders: string[] }[] {
  return agreed.flatMap((each) => {
    const now = spec.publishes?.find(({ name }) => name === each.name)?.signature ?? each.signature;
    const builders = standingUnits(swarm)
      .filter((unit) => isDone(swarm, unit) && unheardChanges(swarm, unit).some((mail) => mail.interface === each.name))
      .map((unit) => unit.spec.id);
    return now !== each.signature && builders.length > 0 ? { agreed: each, now, builders } : [];
  });
}
