import type { ReactNode } from "react";

const LOOKS = {
  waiting: "border-attention/55 bg-attention/8 [&>h2>svg]:text-waiting",
  bad: "border-bad/40 bg-bad/5 [&>h2>svg]:text-bad",
  good: "border-good/40 bg-good/5 [&>h2>svg]:text-good",
  neutral: "border-edge [&>h2>svg]:text-faint",
};

interface NeedCardProps {
  tone?: keyof typeof LOOKS;
  icon: ReactNode;
  title: string;
  badge?: ReactNode;
  children: ReactNode;
}

export function NeedCard({ tone = "waiting", icon, title, badge, children }: NeedCardProps): ReactNode {
  return (
    <section aria-label={title} className={`relative flex flex-col gap-2 rounded-lg border p-3 ${LOOKS[tone]}`}>
      <h2 className="flex items-center gap-2 font-semibold">
        {icon}
        <span className="flex-1">{title}</span>
        {badge}
      </h2>
      {children}
    </section>
  );
}
