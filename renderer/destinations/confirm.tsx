import { Dialog } from '../ui/Dialog.tsx';
import { openDialog } from '../ui/DialogHost.tsx';

type Wording = Record<'title' | 'description' | 'submitLabel', string>;

/** Asks before something that cannot be undone. It stays open if the action fails. */
export const confirmLoss = (wording: Wording, action: () => Promise<boolean>) =>
  openDialog((close) => (
    <Dialog danger {...wording} onSubmit={async () => (await action()) && close()} onClose={close} />
  ));
