import { Plus } from 'lucide-react';
import { useState } from 'react';
import { Button } from '../ui/Button.tsx';
import { Popover } from '../ui/Popover.tsx';
import { Tag } from './labels.tsx';
import { Picker } from './Picker.tsx';

interface NamesProps {
  field: 'owner' | 'tags';
  label: string;
  names: string[];
  onChange: (names: string[]) => void;
}

/** A list of teams or tags in a form. */
export function Names({ field, label, names, onChange }: NamesProps) {
  const [open, setOpen] = useState(false);
  const without = (name: string) => names.filter((each) => each !== name);
  function pick(name: string): Promise<boolean> {
    onChange(names.includes(name) ? without(name) : [...names, name]);
    setOpen(false);
    return Promise.resolve(true);
  }
  return (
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
  );
}
