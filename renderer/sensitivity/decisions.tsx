import { useState, type ReactNode } from 'react';
import type { Entity } from '../../shared/contract/common.ts';
import type { Leak, Ruling } from '../../shared/contract/sensitivity.ts';
import { nameOf } from '../../shared/wording/sensitivity.ts';
import { api } from '../api/client.ts';
import { report, undoDecisions } from '../metadata/edit.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { openDialog } from '../ui/DialogHost.tsx';
import { Select } from '../ui/inputs.tsx';
import { TextEntry } from '../ui/TextEntry.tsx';

const undoOn = (cluster: string) => (events: string[]) => void undoDecisions(events, cluster);

export const decideLeak = async ({ cluster, id }: Leak, reason: string | null) =>
  report(
    await api.call('leaks.accept', { cluster, leak: id, reason }),
    reason === null ? 'The leak is open again' : 'Accepted the leak',
    undoOn(cluster),
  );

const setCleared = async ({ cluster, id }: Entity, tag: string, cleared: boolean) =>
  report(
    await api.call('sensitivity.clear', { cluster, entity: id, tags: [tag], cleared }),
    cleared ? `Cleared ${nameOf(id)} for ${tag}` : `Withdrew the clearance of ${nameOf(id)} for ${tag}`,
    undoOn(cluster),
  );

const setStop = async ({ cluster, id }: Entity, tag: string, reason: string | null) =>
  report(
    await api.call('sensitivity.stop', { cluster, entity: id, tag, reason }),
    reason === null ? `${tag} passes ${nameOf(id)} again` : `${tag} stops at ${nameOf(id)}`,
    undoOn(cluster),
  );

export const withdraw = ({ kind, entity, tag }: Ruling) =>
  kind === 'cleared' ? setCleared(entity, tag, false) : setStop(entity, tag, null);

interface ReasonProps {
  title: string;
  description: ReactNode;
  submitLabel: string;
  save: (reason: string) => Promise<boolean>;
}

function ReasonDialog({ save, onClose, ...words }: ReasonProps & { onClose: () => void }) {
  const [reason, setReason] = useState('');
  return (
    <Dialog
      {...words}
      canSubmit={reason.trim() !== ''}
      onSubmit={async () => (await save(reason)) && onClose()}
      onClose={onClose}
    >
      <TextEntry label="Reason" autoFocus value={reason} onChange={setReason} />
    </Dialog>
  );
}

const askReason = (props: ReasonProps) => openDialog((close) => <ReasonDialog {...props} onClose={close} />);

export const askToAccept = (leak: Leak) =>
  askReason({
    title: `Accept: ${leak.title}`,
    description:
      'The whole team sees your name and the reason, and so does the compliance report. It opens again if the fields that leak change.',
    submitLabel: 'Accept',
    save: (reason) => decideLeak(leak, reason),
  });

export const askToStop = (entity: Entity, tag: string) =>
  askReason({
    title: `${tag} does not reach ${nameOf(entity.id)}`,
    description:
      'Say why, for example that it holds only totals. The tag is then followed no further from here, for the whole team.',
    submitLabel: 'Stop it here',
    save: (reason) => setStop(entity, tag, reason),
  });

function ClearDialog({
  leak: { tag, clearable, destination },
  onClose,
}: {
  leak: Leak;
  onClose: () => void;
}) {
  const [chosen, setChosen] = useState(destination.id);
  const entity = clearable.find(({ id }) => id === chosen) ?? destination;
  return (
    <Dialog
      title={`Clear for ${tag}`}
      description={`What is cleared may hold or read any ${tag} data, also fields that are tagged later. It changes no ACL or grant.`}
      submitLabel="Give clearance"
      onSubmit={async () => (await setCleared(entity, tag, true)) && onClose()}
      onClose={onClose}
    >
      <Select
        label="What to clear"
        value={chosen}
        onChange={setChosen}
        options={clearable.map(({ id }, at) => ({
          value: id,
          label: `${at === 0 ? 'Only' : 'Everything of'} ${nameOf(id)}`,
        }))}
      />
    </Dialog>
  );
}

export const askToClear = (leak: Leak) => openDialog((close) => <ClearDialog leak={leak} onClose={close} />);
