import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { type ComponentProps, type ReactNode, useState } from "react";
import { isComposing } from "../client/keyboard.ts";
import { IconButton } from "./button.tsx";

export const SCRIM = "fixed inset-0 z-40 bg-scrim";

/** The Escape that cancels a composition must not take a dialog, and all that was typed in it, along. */
export function stayWhileComposing(event: KeyboardEvent): void {
  if (isComposing(event)) event.preventDefault();
}

type ModalProps = ComponentProps<typeof Radix.Content> & {
  onClose(): void;
  /** Called once it is gone and the focus is back where it was. */
  onClosed?(): void;
};

/** Open for as long as it is rendered. */
export function Modal({ onClose, onClosed, className = "", ...rest }: ModalProps): ReactNode {
  const [opener] = useState(() => document.activeElement);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className={SCRIM} />
        <Radix.Content
          className={`card fixed top-1/8 left-1/2 z-50 flex max-h-3/4 max-w-[calc(100vw-1.5rem)] -translate-x-1/2 flex-col shadow-2xl outline-none ${className}`}
          onEscapeKeyDown={stayWhileComposing}
          onCloseAutoFocus={() => {
            if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus();
            onClosed?.();
          }}
          {...rest}
        />
      </Radix.Portal>
    </Radix.Root>
  );
}

interface DialogProps {
  title: string;
  description?: ReactNode;
  isWide?: boolean;
  onClose(): void;
  children: ReactNode;
}

export function Dialog({ title, description, isWide = false, onClose, children }: DialogProps): ReactNode {
  return (
    <Modal
      onClose={onClose}
      className={`gap-3 overflow-y-auto p-4 wrap-anywhere ${isWide ? "w-180" : "w-120"}`}
      {...(description ? {} : { "aria-describedby": undefined })}
    >
      <div className="space-y-1 pr-8">
        <Radix.Title className="text-base font-semibold">{title}</Radix.Title>
        {description && <Radix.Description className="text-muted">{description}</Radix.Description>}
      </div>
      {children}
      {/* Last, so that the focus starts on the dialog's own first control. */}
      <IconButton label="Close" className="absolute top-3.5 right-3.5" onClick={onClose}>
        <X />
      </IconButton>
    </Modal>
  );
}
