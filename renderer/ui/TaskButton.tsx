import { useState, type ComponentProps } from 'react';
import { Button } from './Button.tsx';

/** A button that is busy for as long as its task runs. */
export function TaskButton({
  task,
  ...props
}: ComponentProps<typeof Button> & { task: () => Promise<unknown> }) {
  const [busy, setBusy] = useState(false);
  return (
    <Button
      {...props}
      busy={busy}
      onClick={(event) => {
        event.stopPropagation();
        setBusy(true);
        void task().finally(() => setBusy(false));
      }}
    />
  );
}
