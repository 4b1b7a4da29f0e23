import { X } from 'lucide-react';
import { Dialog } from 'radix-ui';
import type { ReactNode } from 'react';
import { IconButton } from '../ui/Button.tsx';
import { useReturnFocus } from '../ui/focus.ts';
import '../ui/overlays.css';
import './diff.css';

interface SheetProps {
  title: string;
  subject: ReactNode;
  children: ReactNode;
  onClose: () => void;
}

/** A wide dialog with nothing to submit. It is open for as long as it is rendered. */
export function Sheet({ title, subject, children, onClose }: SheetProps) {
  const returnFocus = useReturnFocus();
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="overlay" />
        <Dialog.Content
          className="dialog sheet"
          onOpenAutoFocus={(event) => {
            event.preventDefault();
            (event.target as HTMLElement).focus();
          }}
          onCloseAutoFocus={returnFocus}
        >
          <div className="toolbar">
            <Dialog.Title>{title}</Dialog.Title>
            <Dialog.Description className="soft truncate grow">{subject}</Dialog.Description>
            <IconButton icon={X} label="Close" onClick={onClose} />
          </div>
          {children}
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
