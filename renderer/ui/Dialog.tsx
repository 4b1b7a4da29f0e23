import { Dialog as Primitive } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import { Button } from './Button.tsx';
import { useReturnFocus } from './focus.ts';
import { Field, Input } from './inputs.tsx';
import './overlays.css';

interface DialogProps {
  title: string;
  description: ReactNode;
  children?: ReactNode;
  submitLabel: string;
  /** Null leaves the button out. */
  cancelLabel?: string | null;
  danger?: boolean;
  /** What must be typed before the action is allowed. */
  typeToConfirm?: string;
  canSubmit?: boolean;
  onSubmit: () => Promise<unknown>;
  onClose: () => void;
}

/** A modal form with one action. It is open for as long as it is rendered. */
export function Dialog(props: DialogProps) {
  const {
    title,
    description,
    children,
    submitLabel,
    cancelLabel = 'Cancel',
    danger,
    typeToConfirm,
    canSubmit = true,
    onSubmit,
    onClose,
  } = props;
  const [typed, setTyped] = useState('');
  const [typedFor, setTypedFor] = useState(typeToConfirm);
  if (typedFor !== typeToConfirm) {
    setTypedFor(typeToConfirm);
    setTyped('');
  }
  const [busy, setBusy] = useState(false);
  const returnFocus = useReturnFocus();
  const allowed = canSubmit && !busy && (typeToConfirm === undefined || typed === typeToConfirm);
  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        <Primitive.Overlay className="overlay" />
        <Primitive.Content
          className="dialog"
          onCloseAutoFocus={returnFocus}
          onInteractOutside={(event) => event.preventDefault()}
        >
          <form
            className="stack"
            onSubmit={(event) => {
              event.preventDefault();
              // React would pass it on to a form that holds the button which opened this dialog.
              event.stopPropagation();
              if (!allowed) return;
              setBusy(true);
              void onSubmit().finally(() => setBusy(false));
            }}
          >
            <header>
              <Primitive.Title>{title}</Primitive.Title>
              <Primitive.Description>{description}</Primitive.Description>
            </header>
            {children}
            {typeToConfirm !== undefined && (
              <Field label={`Type “${typeToConfirm}” to confirm`}>
                {(control) => (
                  <Input
                    {...control}
                    autoFocus
                    value={typed}
                    onChange={(event) => setTyped(event.target.value)}
                  />
                )}
              </Field>
            )}
            <footer className="row">
              {cancelLabel !== null && <Button onClick={onClose}>{cancelLabel}</Button>}
              <Button type="submit" variant={danger ? 'danger' : 'primary'} busy={busy} disabled={!allowed}>
                {submitLabel}
              </Button>
            </footer>
          </form>
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}
