import { Minus, Plus, X } from 'lucide-react';
import { useState } from 'react';
import type { Entity } from '../../shared/contract/common.ts';
import { tagField } from '../../shared/metadata/fields.ts';
import { formatCount } from '../../shared/format.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { Popover } from '../ui/Popover.tsx';
import { edit } from './edit.ts';
import { DescriptionDialog, FieldEditor } from './FieldEditor.tsx';
import { Picker } from './Picker.tsx';
import { FIELD_LABELS } from './wording.ts';

function TagAction({ entities, adds }: { entities: Entity[]; adds: boolean }) {
  const [open, setOpen] = useState(false);
  const label = adds ? 'Add tag' : 'Remove tag';
  const trigger = (
    <Button variant="ghost" icon={adds ? Plus : Minus}>
      {label}
    </Button>
  );
  return (
    <Popover trigger={trigger} label={label} open={open} onOpenChange={setOpen}>
      <Picker
        field="tags"
        label={label}
        existingOnly={!adds}
        onPick={(tag) => {
          setOpen(false);
          return edit(entities, { field: tagField(tag), value: adds });
        }}
      />
    </Popover>
  );
}

export function BulkEditor({ entities, onClear }: { entities: Entity[]; onClear: () => void }) {
  const [describing, setDescribing] = useState(false);
  if (entities.length === 0) return null;
  return (
    <div className="bulk-editor" role="group" aria-label="Edit the selection">
      <strong
        className="figure"
        title={entities
          .slice(0, 30)
          .map(({ name }) => name)
          .join('\n')}
      >
        {formatCount(entities.length)} selected
      </strong>
      <TagAction entities={entities} adds />
      <TagAction entities={entities} adds={false} />
      {(['owner', 'service', 'sensitivity', 'sla'] as const).map((field) => (
        <FieldEditor
          key={field}
          entities={entities}
          field={field}
          trigger={<Button variant="ghost">{FIELD_LABELS[field]}</Button>}
        />
      ))}
      <Button variant="ghost" onClick={() => setDescribing(true)}>
        Description
      </Button>
      <IconButton icon={X} label="Clear the selection" onClick={onClear} />
      {describing && <DescriptionDialog entities={entities} onClose={() => setDescribing(false)} />}
    </div>
  );
}
