import { Binary } from 'lucide-react';
import { useState } from 'react';
import type { Decoding } from '../../shared/contract/decoding.ts';
import type { Problem } from '../../shared/problem.ts';
import { api } from '../api/client.ts';
import { useQuery } from '../api/use-query.ts';
import { IconButton } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { ProblemNotice } from '../ui/Notice.tsx';
import './decoding.css';
import { FORMAT_LABELS } from './labels.ts';
import { Preview } from './Preview.tsx';
import { SideSettings } from './SideSettings.tsx';

interface Props {
  cluster: string;
  topic: string;
  /** Called once other settings are saved, so that the records can be read again. */
  onChanged: () => void;
}

const SIDES = [
  { side: 'key', title: 'Keys' },
  { side: 'value', title: 'Values' },
] as const;

function DecodingDialog({
  cluster,
  topic,
  onChanged,
  saved,
  onClose,
}: Props & { saved: Decoding; onClose: () => void }) {
  const [draft, setDraft] = useState(saved);
  const [problem, setProblem] = useState<Problem | null>(null);
  async function save() {
    const reply = await api.call('decoding.set', { cluster, topic, ...draft });
    if (!reply.ok) return setProblem(reply.problem);
    onClose();
    onChanged();
  }
  return (
    <Dialog
      title="Decoding"
      description={`How the records of ${topic} are read, searched and queried. Saved on this computer only.`}
      submitLabel="Save"
      onSubmit={save}
      onClose={onClose}
    >
      <div className="decoding">
        {SIDES.map(({ side, title }) => (
          <section key={side} aria-label={title}>
            <h3>{title}</h3>
            <SideSettings
              title={title}
              settings={draft[side]}
              onChange={(settings) => {
                setDraft({ ...draft, [side]: settings });
                setProblem(null);
              }}
            />
            <Preview cluster={cluster} topic={topic} side={side} settings={draft[side]} />
          </section>
        ))}
      </div>
      {problem && <ProblemNotice problem={problem} />}
    </Dialog>
  );
}

export function DecodingButton(props: Props) {
  const { data: saved } = useQuery('decoding.get', { cluster: props.cluster, topic: props.topic });
  const [isOpen, setOpen] = useState(false);
  const chosen = SIDES.flatMap(({ side }) => {
    const format = saved?.[side].format;
    return format ? `${side}s as ${FORMAT_LABELS[format]}` : [];
  });
  return (
    <>
      <IconButton
        icon={Binary}
        label={chosen.length > 0 ? `Decoding: ${chosen.join(', ')}` : 'Decoding'}
        variant={chosen.length > 0 ? 'primary' : 'ghost'}
        onClick={() => setOpen(true)}
      />
      {isOpen && saved && <DecodingDialog {...props} saved={saved} onClose={() => setOpen(false)} />}
    </>
  );
}
