import { Plus } from 'lucide-react';
import { useState } from 'react';
import { act } from '../api/act.ts';
import { Tag } from '../metadata/labels.tsx';
import { Picker } from '../metadata/Picker.tsx';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Section } from '../ui/layout.tsx';
import { Popover } from '../ui/Popover.tsx';
import { usePersonal } from './store.ts';

interface NamesProps {
  title: string;
  field: 'owner' | 'tags';
  label: string;
  names: string[];
  onChange: (names: string[]) => void;
}

function Names({ title, field, label, names, onChange }: NamesProps) {
  const [open, setOpen] = useState(false);
  const without = (name: string) => names.filter((each) => each !== name);
  function pick(name: string): Promise<boolean> {
    onChange(names.includes(name) ? without(name) : [...names, name]);
    setOpen(false);
    return Promise.resolve(true);
  }
  return (
    <Section title={title}>
      <div className="row tight wrap">
        {names.map((name) => (
          <Tag key={name} tag={name} onRemove={() => onChange(without(name))} />
        ))}
        <Popover
          label={label}
          open={open}
          onOpenChange={setOpen}
          trigger={
            <Button small icon={Plus}>
              {label}
            </Button>
          }
        >
          <Picker field={field} label={label} current={names} onPick={pick} />
        </Popover>
      </div>
    </Section>
  );
}

export function ChooseDialog({ onClose }: { onClose: () => void }) {
  const [teams, setTeams] = useState(usePersonal.getState().teams);
  const [tags, setTags] = useState(usePersonal.getState().tags);
  return (
    <Dialog
      title="Your view"
      description="What your teams own, and what has your tags, comes first on Home, in lists and in the graph. Nothing is hidden, and the choice stays on this laptop."
      submitLabel="Save"
      onSubmit={async () => (await act('personal.choose', { teams, tags })) && onClose()}
      onClose={onClose}
    >
      <Names title="Your teams" field="owner" label="Add a team" names={teams} onChange={setTeams} />
      <Names title="Your tags" field="tags" label="Add a tag" names={tags} onChange={setTags} />
    </Dialog>
  );
}
