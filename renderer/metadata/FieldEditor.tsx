import { useState, type ReactElement } from 'react';
import type { Entity } from '../../shared/contract/common.ts';
import type { TextField } from '../../shared/metadata/fields.ts';
import { api } from '../api/client.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { TextArea } from '../ui/inputs.tsx';
import { Popover } from '../ui/Popover.tsx';
import { edit } from './edit.ts';
import { Picker } from './Picker.tsx';
import { FIELD_LABELS } from './wording.ts';

interface EditorProps {
  entities: Entity[];
  /** What the field holds now. Absent when several entities are edited. */
  value?: string | null;
}

/**
 * An edit replaces only what was there when its editor opened; what arrives meanwhile shows as a conflict.
 * The engine is asked, since the page may not yet have heard of the user's own last edit.
 */
async function liveDecisions([entity, ...others]: Entity[], wanted: string): Promise<string[] | undefined> {
  if (!entity || others.length > 0) return undefined;
  const reply = await api.call('metadata.fields', { cluster: entity.cluster, entity: entity.id });
  if (!reply.ok) return undefined;
  return reply.value.flatMap(({ field, live }) => (field === wanted ? live.map(({ id }) => id) : []));
}

export function FieldEditor({
  entities,
  value: current,
  field,
  trigger,
}: EditorProps & { field: Exclude<TextField, 'description'>; trigger: ReactElement }) {
  const [opened, setOpened] = useState<Promise<string[] | undefined>>();
  const label = FIELD_LABELS[field];
  async function save(value: string | null): Promise<boolean> {
    setOpened(undefined);
    return edit(entities, { field, value, seen: await opened });
  }
  return (
    <Popover
      trigger={trigger}
      label={label}
      open={opened !== undefined}
      onOpenChange={(open) => setOpened(open ? liveDecisions(entities, field) : undefined)}
    >
      <Picker
        field={field}
        label={label}
        current={current ? [current] : []}
        onPick={save}
        onClear={current === null ? undefined : () => void save(null)}
      />
    </Popover>
  );
}

export function DescriptionDialog({
  entities,
  value: current,
  onClose,
}: EditorProps & { onClose: () => void }) {
  const [seen] = useState(() => liveDecisions(entities, 'description'));
  const [text, setText] = useState(current ?? '');
  const value = text.trim() || null;
  return (
    <Dialog
      title={entities.length === 1 ? `Describe ${entities[0]?.name}` : `Describe all ${entities.length}`}
      description="Everyone who can read the governance topic will see this. Leave secrets out."
      submitLabel={value === null ? 'Clear' : 'Save'}
      canSubmit={value !== null || current !== null}
      // A refused text stays in the box.
      onSubmit={async () =>
        (await edit(entities, { field: 'description', value, seen: await seen })) && onClose()
      }
      onClose={onClose}
    >
      <TextArea
        aria-label="Description"
        rows={6}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) => {
          if (key === 'Enter' && (ctrlKey || metaKey)) currentTarget.form?.requestSubmit();
        }}
      />
    </Dialog>
  );
}
