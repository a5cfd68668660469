import { Compass } from "lucide-react";
import type { ReactNode } from "react";
import { Shell } from "../shell/shell.tsx";
import { ButtonLink } from "../ui/button.tsx";
import { Placeholder } from "../ui/placeholder.tsx";

export default function NotFound(): ReactNode {
  return (
    <Shell title="Page not found">
      <Placeholder icon={<Compass />} title="There is no page at this address">
        <ButtonLink href="/">Start a task</ButtonLink>
      </Placeholder>
    </Shell>
  );
}
