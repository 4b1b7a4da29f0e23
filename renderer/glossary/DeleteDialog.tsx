import { api } from '../api/client.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { openDialog } from '../ui/DialogHost.tsx';
import { ProblemNotice } from '../ui/Notice.tsx';
import { useSaving } from './saving.ts';

interface Deletion {
  cluster: string;
  noun: 'term' | 'tag' | 'rule';
  name: string;
  /** What else goes with it. */
  effect: string;
  onDeleted?: () => void;
}

function DeleteDialog({
  cluster,
  noun,
  name,
  effect,
  onDeleted,
  onClose,
}: Deletion & { onClose: () => void }) {
  const { problem, save } = useSaving(cluster, () => {
    onClose();
    onDeleted?.();
  });
  const what = `the ${noun === 'tag' ? 'definition of' : noun} ${name}`;
  return (
    <Dialog
      danger
      title={`Delete ${what}?`}
      description={effect}
      submitLabel="Delete"
      onSubmit={() => save(`Deleted ${what}`, api.call(`${noun}s.delete`, { cluster, name }))}
      onClose={onClose}
    >
      {problem && <ProblemNotice problem={problem} />}
    </Dialog>
  );
}

export const confirmDeletion = (deletion: Deletion) =>
  openDialog((close) => <DeleteDialog {...deletion} onClose={close} />);
