import { Bell, BellOff } from "lucide-react";
import { type ReactNode, useState } from "react";
import {
  type NotificationState,
  notificationState,
  turnNotificationsOff,
  turnNotificationsOn,
} from "../shell/notifications.ts";
import { Button } from "../ui/button.tsx";
import { Section } from "../ui/section.tsx";

const MEANINGS: Record<NotificationState, string> = {
  on: "On in this browser.",
  off: "Off in this browser.",
  blocked: "The browser blocks notifications from this address. Allow them in its site settings, then reload.",
  insecure:
    "Browsers give no notifications to a page on plain HTTP. Open Proofloop over HTTPS, or as localhost. The inbox still counts what needs you.",
  absent: "This browser shows no notifications from a page. The inbox still counts what needs you.",
};

export function Notifications(): ReactNode {
  const [state, setState] = useState(notificationState);
  const isOn = state === "on";
  return (
    <Section title="Notifications" about="When a task needs you or ends, while any Proofloop page is open.">
      <div className="flex min-h-7 items-center gap-2 pl-2 wide:pl-3">
        {isOn ? <Bell className="text-good" /> : <BellOff className="text-faint" />}
        <p role="status" className="flex-1">
          {MEANINGS[state]}
        </p>
        {(isOn || state === "off") && (
          <Button onClick={async () => setState(isOn ? turnNotificationsOff() : await turnNotificationsOn())}>
            {isOn ? "Turn off" : "Turn on"}
          </Button>
        )}
      </div>
    </Section>
  );
}
