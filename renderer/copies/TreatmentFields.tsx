import { Plus, X } from 'lucide-react';
import { useState } from 'react';
import { TREATMENTS, type Treatment } from '../../shared/contract/copies.ts';
import { labelOf } from '../catalog/kinds.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { Input, Select } from '../ui/inputs.tsx';
import { SelectEntry } from '../ui/SelectEntry.tsx';

type Row = [path: string, treatment: Treatment];

export interface Treatments {
  fields: Record<string, Treatment>;
  otherwise: Treatment;
}

const TREATMENT_OPTIONS = TREATMENTS.map((value) => ({ value, label: labelOf(value) }));

export function TreatmentFields<Value extends Treatments>({
  value,
  onChange,
}: {
  value: Value;
  onChange: (value: Value) => void;
}) {
  // A row that is being typed may be empty, or repeat another's path.
  const [rows, setRows] = useState<Row[]>(Object.entries(value.fields));
  function changeRows(next: Row[]): void {
    setRows(next);
    onChange({ ...value, fields: Object.fromEntries(next.filter(([path]) => path.trim())) });
  }
  return (
    <>
      <SelectEntry
        label="Fields that are tagged as sensitive"
        options={TREATMENT_OPTIONS}
        value={value.otherwise}
        onChange={(otherwise) => onChange({ ...value, otherwise })}
      />
      <div className="field" role="group" aria-label="Fields with a treatment of their own">
        <label aria-hidden>Fields with a treatment of their own</label>
        {rows.map(([path, treatment], at) => (
          <div key={at} className="row">
            <Input
              className="grow"
              aria-label={`Field ${at + 1}`}
              placeholder="value.customer.name"
              value={path}
              onChange={({ target }) => changeRows(rows.with(at, [target.value, treatment]))}
            />
            <Select
              label={`Treatment ${at + 1}`}
              options={TREATMENT_OPTIONS}
              value={treatment}
              onChange={(next) => changeRows(rows.with(at, [path, next]))}
            />
            <IconButton
              icon={X}
              label={`Remove field ${at + 1}`}
              onClick={() => changeRows(rows.toSpliced(at, 1))}
            />
          </div>
        ))}
        <span className="row">
          <Button small icon={Plus} onClick={() => setRows([...rows, ['', 'redact']])}>
            Add a field
          </Button>
          <span className="muted">Every other field is copied as it is.</span>
        </span>
      </div>
    </>
  );
}
