import { Pause, Pencil, Play, Plus, RotateCw, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { parseConnectorConfig } from '../../shared/connections/connector-config.ts';
import { HIDDEN, type Connector } from '../../shared/contract/connect.ts';
import { fail } from '../../shared/problem.ts';
import { api } from '../api/client.ts';
import { Button } from '../ui/Button.tsx';
import { openDialog } from '../ui/DialogHost.tsx';
import { Field, TextArea } from '../ui/inputs.tsx';
import { MenuButton } from '../ui/MenuButton.tsx';
import { SelectEntry } from '../ui/SelectEntry.tsx';
import { TextEntry } from '../ui/TextEntry.tsx';
import { showProblem } from '../ui/Toasts.tsx';
import { useForm } from '../ui/use-form.ts';
import { ChangeDialog, openChange, type ChangeProps } from './ChangeDialog.tsx';

const ConfigField = ({
  hint,
  value,
  onChange,
}: {
  hint: string;
  value: string;
  onChange: (text: string) => void;
}) => (
  <Field label="Config" hint={`JSON, or lines of name=value. ${hint}`}>
    {(control) => (
      <TextArea
        {...control}
        className="change-config"
        rows={12}
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
    )}
  </Field>
);

function CreateDialog({ endpoints, ...props }: ChangeProps & { endpoints: string[] }) {
  const [{ endpoint, name, text }, bind] = useForm({ endpoint: endpoints[0] ?? '', name: '', text: '' });
  return (
    <ChangeDialog
      {...props}
      title="Create a connector"
      ready={name.trim() !== '' && text.trim() !== ''}
      change={() => ({
        kind: 'connector-create',
        connector: name.trim(),
        endpoint,
        config: parseConnectorConfig(text),
      })}
    >
      <div className="field-pairs">
        <TextEntry label="Name" autoFocus {...bind('name')} />
        <SelectEntry
          label="On"
          options={endpoints.map((each) => ({ value: each, label: each }))}
          {...bind('endpoint')}
        />
      </div>
      <ConfigField
        hint="Connect checks it before anything is created. Headwater stores no password from it."
        {...bind('text')}
      />
    </ChangeDialog>
  );
}

function EditDialog({
  connector,
  endpoint,
  shown,
  ...props
}: ChangeProps & { connector: string; endpoint: string; shown: Record<string, string> }) {
  const [text, setText] = useState(JSON.stringify(shown, null, 2));
  function patch(): Record<string, string | null> {
    const typed = parseConnectorConfig(text);
    const edited = Object.keys({ ...shown, ...typed }).filter(
      (name) => name !== 'name' && typed[name] !== shown[name],
    );
    return edited.length > 0
      ? Object.fromEntries(edited.map((name) => [name, typed[name] ?? null]))
      : fail('bad-input', 'No setting is changed.', 'Edit one first.');
  }
  return (
    <ChangeDialog
      {...props}
      title={`Edit connector ${connector}`}
      change={() => ({ kind: 'connector-config', connector, endpoint, config: patch() })}
    >
      <ConfigField
        hint={`A secret stays as it is while it reads ${HIDDEN}.`}
        value={text}
        onChange={setText}
      />
    </ChangeDialog>
  );
}

export const NewConnectorButton = ({ cluster, endpoints }: { cluster: string; endpoints: string[] }) => (
  <Button
    small
    icon={Plus}
    onClick={() => openDialog((close) => <CreateDialog {...{ cluster, endpoints }} onClose={close} />)}
  >
    New connector…
  </Button>
);

export function ConnectorActions({
  connector: { cluster, endpoint, name: connector, state },
}: {
  connector: Connector;
}) {
  const ref = { connector, endpoint };
  const act = (label: string, action: 'pause' | 'resume' | 'restart') => () =>
    openChange(`${label} connector ${connector}`, cluster, { kind: 'connector-state', ...ref, action });
  async function edit(): Promise<void> {
    const reply = await api.call('connectors.config', { cluster, ...ref });
    if (reply.ok)
      openDialog((close) => <EditDialog {...ref} cluster={cluster} shown={reply.value} onClose={close} />);
    else showProblem(reply.problem);
  }
  const isHeld = state === 'PAUSED' || state === 'STOPPED';
  return (
    <MenuButton
      label={`Change ${connector}`}
      groups={[
        [
          isHeld
            ? { label: 'Resume…', icon: Play, run: act('Resume', 'resume') }
            : { label: 'Pause…', icon: Pause, run: act('Pause', 'pause') },
          { label: 'Restart…', icon: RotateCw, run: act('Restart', 'restart') },
          { label: 'Edit config…', icon: Pencil, run: () => void edit() },
        ],
        [
          {
            label: 'Delete…',
            icon: Trash2,
            run: () =>
              openChange(`Delete connector ${connector}`, cluster, { kind: 'connector-delete', ...ref }),
          },
        ],
      ]}
    >
      Change
    </MenuButton>
  );
}
