import type { PseudonymiseSettings } from '../../../shared/policies/pseudonymise.ts';
import { PseudonymKey } from '../../copies/PseudonymKey.tsx';
import { TreatmentFields } from '../../copies/TreatmentFields.tsx';
import { SelectEntry } from '../../ui/SelectEntry.tsx';
import { TextEntry } from '../../ui/TextEntry.tsx';
import type { ActionForm } from './action-form.ts';

const UNDECODABLE_OPTIONS = [
  { value: 'skip', label: 'Leave it out, and count it' },
  { value: 'stop', label: 'Stop there' },
] as const;

export const PseudonymiseForm: ActionForm<PseudonymiseSettings> = ({ value, onChange }) => {
  return (
    <>
      <TextEntry
        label="Copy to"
        hint="{topic} stands for the name of the tagged topic."
        value={value.target}
        onChange={(target) => onChange({ ...value, target })}
      />
      <TreatmentFields value={value} onChange={onChange} />
      <SelectEntry
        label="A record that cannot be decoded"
        options={UNDECODABLE_OPTIONS}
        value={value.undecodable}
        onChange={(undecodable) => onChange({ ...value, undecodable })}
      />
      <PseudonymKey />
    </>
  );
};
