import type {
  AnswerForm,
  ExportQuery,
  Installed,
  LibrarySkill,
  LogLine,
  RepositoryInstall,
  SentFile,
  SkillAbout,
  SkillBuild,
  SkillImport,
  SkillInstall,
  Task,
  User,
} from "../protocol/index.ts";

export interface Exported {
  name: string;
  zip: Buffer;
}

/** A task that builds a skill. Its answers are handed in, and its decisions confirmed, by approving it. */
export interface Builder {
  view(user: User, id: string): Promise<SkillBuild>;
  describe(user: User, id: string, about: SkillAbout & { text?: string }): Promise<SkillBuild>;
  /** Writes one answer into clarifications.md. */
  answer(user: User, id: string, form: AnswerForm): Promise<SkillBuild>;
  /** Does that step again, which makes the later ones stale. */
  goBack(user: User, id: string, step: string): Promise<Task>;
  logs(user: User, id: string, query: { after: number }): Promise<LogLine[]>;
  /** For the user, or with `repo` for that repository. A skill that breaks the format's rules is refused. */
  install(user: User, id: string, wish: SkillInstall): Promise<Installed>;
  zip(user: User, id: string, query: ExportQuery): Promise<Exported>;
}

/** The skills that a user has installed, which all their tasks can use. */
export interface Library {
  list(user: User): Promise<LibrarySkill[]>;
  import(user: User, given: SkillImport): Promise<Installed>;
  files(user: User, name: string, query: ExportQuery): Promise<SentFile[]>;
  zip(user: User, name: string, query: ExportQuery): Promise<Exported>;
  install(user: User, name: string, wish: RepositoryInstall): Promise<Installed>;
  remove(user: User, name: string): Promise<void>;
}
