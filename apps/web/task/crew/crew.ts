import { type LucideIcon, Network, Users } from "lucide-react";
import type { ReactNode } from "react";

export interface CrewKind {
  label: string;
  icon: LucideIcon;
  show: "showSwarm" | "showTeam";
}

export const SWARM: CrewKind = { label: "Swarm", icon: Network, show: "showSwarm" };
export const TEAM: CrewKind = { label: "Team", icon: Users, show: "showTeam" };

/** Where a task has many agents: its swarm, or its loop's team. A workflow has at most one of them. */
export interface Crew extends CrewKind {
  /** Whether the address asks for its view. */
  isShown: boolean;
  view: ReactNode;
  strip: ReactNode;
}
