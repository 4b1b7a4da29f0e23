import { ChevronDown } from 'lucide-react';
import { useId, useState } from 'react';
import type { Position } from '../../shared/contract/messages.ts';
import { plural } from '../../shared/format.ts';
import { useQuery } from '../api/use-query.ts';
import { Field, Input } from '../ui/inputs.tsx';
import { EditDialog } from './EditDialog.tsx';
import { WriteDialog } from './WriteDialog.tsx';

interface ResendProps {
  cluster: string;
  topic: string;
  positions: Position[];
  mode: 'resend' | 'redrive' | 'edit';
  /** The screen shows masked fields already, so editing need not ask again. */
  revealed?: boolean;
  onClose: () => void;
}

const MAX_SUGGESTIONS = 20;

function Resend({ cluster, topic, positions, onClose }: ResendProps) {
  const [typed, setTyped] = useState(topic);
  const to = typed.trim();
  const list = useId();
  const { data } = useQuery(
    'topics.list',
    { cluster, query: to, limit: MAX_SUGGESTIONS },
    { keepPrevious: true },
  );
  return (
    <WriteDialog
      title={`Resend ${plural(positions.length, 'record')}`}
      cluster={cluster}
      request={to ? { action: 'resend', cluster, topic, positions, to } : null}
      onClose={onClose}
    >
      <Field label="To topic" hint="Keys, values and headers are copied byte for byte.">
        {(control) => (
          <span className="select">
            <Input {...control} list={list} value={typed} onChange={({ target }) => setTyped(target.value)} />
            <ChevronDown />
          </span>
        )}
      </Field>
      <datalist id={list}>
        {data?.rows.map(({ name }) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </WriteDialog>
  );
}

/** `edit` takes the first of the positions. */
export function ResendDialog(props: ResendProps) {
  const { cluster, topic, positions, mode, onClose } = props;
  if (mode === 'resend') return <Resend {...props} />;
  if (mode === 'edit') return positions[0] && <EditDialog {...props} position={positions[0]} />;
  return (
    <WriteDialog
      title={`Redrive ${plural(positions.length, 'dead letter')}`}
      cluster={cluster}
      request={{ action: 'redrive', cluster, topic, choice: { positions } }}
      onClose={onClose}
    />
  );
}
