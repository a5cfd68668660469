import type { ListedSkill } from "@proofloop/engine/protocol";
import { BookOpen, Zap } from "lucide-react";
import { type ReactNode, useState } from "react";
import { capitalize } from "../client/format.ts";
import { Button } from "./button.tsx";
import { Disclosure } from "./disclosure.tsx";
import { type OpenFile, WrappedPath } from "./fault.tsx";
import { Sentence } from "./sentence.tsx";

const PAGE = 100;
const NEAREST_FIRST: ListedSkill["source"][] = ["repository", "library", "data folder", "built-in"];

function SkillRow({ skill, open }: { skill: ListedSkill; open?: OpenFile }): ReactNode {
  const { name, description, source, path, isAction } = skill;
  const Icon = isAction ? Zap : BookOpen;
  const summary = (
    <>
      <Icon className="text-faint" />
      <span className="min-w-0 flex-1 truncate @md:w-40 @md:flex-none">{name}</span>
      <span className="min-w-0 flex-1 truncate text-xs text-faint in-aria-expanded:invisible @max-md:hidden">
        {description}
      </span>
    </>
  );
  return (
    <li>
      <Disclosure className="rounded-md px-1.5 max-wide:min-h-8 @md:min-h-7" summary={summary}>
        <div className="space-y-1 pr-1.5 pb-2 pl-7 text-xs text-muted">
          <p>
            <Sentence>{description}</Sentence>
          </p>
          {isAction && <p className="text-faint">The engine does this itself, with no model.</p>}
          {open && source === "repository" ? (
            <button
              type="button"
              className="link text-left font-mono wrap-anywhere"
              onClick={() => open(path, { edit: true })}
            >
              <WrappedPath>{path}</WrappedPath>
            </button>
          ) : (
            <p className="font-mono text-faint wrap-anywhere">
              <WrappedPath>{path}</WrappedPath>
            </p>
          )}
        </div>
      </Disclosure>
    </li>
  );
}

function SkillGroup({ title, skills, open }: { title: string; skills: ListedSkill[]; open?: OpenFile }): ReactNode {
  const [shown, setShown] = useState(PAGE);
  if (skills.length === 0) return null;
  return (
    <div>
      <h3 className="caption px-1.5 py-0.5">{title}</h3>
      <ul aria-label={title}>
        {skills.slice(0, shown).map((skill) => (
          <SkillRow key={skill.name} skill={skill} open={open} />
        ))}
      </ul>
      {skills.length > shown && (
        <Button look="quiet" className="w-full" onClick={() => setShown(shown + PAGE)}>
          Show more
        </Button>
      )}
    </div>
  );
}

export function SkillList({ skills, open }: { skills: ListedSkill[]; open?: OpenFile }): ReactNode {
  return (
    <div className="@container space-y-2">
      {NEAREST_FIRST.map((source) => (
        <SkillGroup
          key={source}
          title={capitalize(source)}
          skills={skills.filter((skill) => skill.source === source)}
          open={open}
        />
      ))}
    </div>
  );
}
