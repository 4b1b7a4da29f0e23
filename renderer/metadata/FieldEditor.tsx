import { useState, type ReactElement } from 'react';
import type { Entity } from '../../shared/contract/common.ts';
import type { FieldState } from '../../shared/contract/governance.ts';
import type { TextField } from '../../shared/fields.ts';
import { formatValue } from '../../shared/format.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { TextArea } from '../ui/inputs.tsx';
import { Popover } from '../ui/Popover.tsx';
import { edit } from './edit.ts';
import { Picker } from './Picker.tsx';
import { FIELD_LABELS } from './wording.ts';

interface EditorProps {
  entities: Entity[];
  /** What the field holds now. Absent when several entities are edited. */
  state?: Pick<FieldState, 'value' | 'live'> | undefined;
}

/** An edit replaces only what was there when the editor opened. What arrives meanwhile shows as a conflict. */
const seenIn = (state: EditorProps['state']) => state?.live.map(({ id }) => id);

const textOf = (state: EditorProps['state']) => (state?.value == null ? '' : formatValue(state.value));

export function FieldEditor({
  entities,
  state,
  field,
  trigger,
}: EditorProps & { field: Exclude<TextField, 'description'>; trigger: ReactElement }) {
  const [opened, setOpened] = useState<{ seen: string[] | undefined }>();
  const label = FIELD_LABELS[field];
  const save = (value: string | null) => {
    void edit(entities, { field, value, seen: opened?.seen });
    setOpened(undefined);
  };
  return (
    <Popover
      trigger={trigger}
      label={label}
      open={opened !== undefined}
      onOpenChange={(open) => setOpened(open ? { seen: seenIn(state) } : undefined)}
    >
      <Picker
        field={field}
        label={label}
        current={[textOf(state)]}
        onPick={save}
        onClear={!state || textOf(state) ? () => save(null) : undefined}
      />
    </Popover>
  );
}

export function DescriptionDialog({ entities, state, onClose }: EditorProps & { onClose: () => void }) {
  const [seen] = useState(seenIn(state));
  const [text, setText] = useState(textOf(state));
  const value = text.trim() || null;
  return (
    <Dialog
      title={entities.length === 1 ? `Describe ${entities[0]?.name}` : `Describe all ${entities.length}`}
      description="Everyone who can read the governance topic will see this. Leave secrets out."
      submitLabel={value === null ? 'Clear' : 'Save'}
      canSubmit={value !== null || !state || textOf(state) !== ''}
      // A refused text stays in the box.
      onSubmit={async () => (await edit(entities, { field: 'description', value, seen })) && onClose()}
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
