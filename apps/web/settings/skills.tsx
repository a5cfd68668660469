import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "../client/api.ts";
import { Faults } from "../ui/fault.tsx";
import { Section } from "../ui/section.tsx";
import { Sentence } from "../ui/sentence.tsx";
import { SkillList } from "../ui/skill-list.tsx";
import { ErrorNote } from "../ui/state.tsx";

const ABOUT =
  "Build or import your own on the Skills page, or add one for everybody as `skills/NAME/SKILL.md` in the data folder. A task's context lists its repository's own.";

export function Skills(): ReactNode {
  const { data, error } = useQuery(api.skills.queryOptions());
  return (
    <Section title="Skills" about={<Sentence>{ABOUT}</Sentence>}>
      {data && (
        <div className="flex flex-col gap-3 pl-0.5 wide:pl-1.5 *:[ul]:pl-1.5">
          <Faults faults={data.faults} />
          <SkillList skills={data.skills} />
        </div>
      )}
      <ErrorNote error={error} />
    </Section>
  );
}
