import { useId } from 'react';
import { ACTION_NAMES, specOf, type ActionName, type SettingsOf } from '../../shared/policies/actions.ts';
import type { Definition } from '../../shared/policies/definition.ts';
import { useQuery } from '../api/use-query.ts';
import { SelectEntry } from '../ui/SelectEntry.tsx';
import { TextEntry } from '../ui/TextEntry.tsx';
import { AccessForm } from './forms/AccessForm.tsx';
import type { ActionForm } from './forms/action-form.ts';
import { ArchiveForm } from './forms/ArchiveForm.tsx';
import { PseudonymiseForm } from './forms/PseudonymiseForm.tsx';
import { QualityForm } from './forms/QualityForm.tsx';
import { ListEntry } from './ListEntry.tsx';

const FORMS: { [Name in ActionName]: ActionForm<SettingsOf<Name>> } = {
  'grant-access': AccessForm,
  'check-quality': QualityForm,
  pseudonymise: PseudonymiseForm,
  archive: ArchiveForm,
};
const ACTIONS = ACTION_NAMES.map((value) => ({ value, label: specOf(value).label }));

interface PolicyFormProps {
  cluster: string;
  isNew: boolean;
  value: Definition;
  onChange: (value: Definition) => void;
}

export function PolicyForm({ cluster, isNew, value, onChange }: PolicyFormProps) {
  const tags = useQuery('tags.list', { cluster }).data ?? [];
  const tagList = useId();
  const { when } = value;
  const Settings = FORMS[value.do] as ActionForm<unknown>;
  function choose(action: ActionName): void {
    const { usualTag, initial } = specOf(action);
    const tag = when.tag === specOf(value.do).usualTag ? usualTag : when.tag;
    onChange({ ...value, when: { ...when, tag }, do: action, with: initial });
  }
  return (
    <>
      <div className="field-pairs">
        <TextEntry
          label="Name"
          autoFocus={isNew}
          disabled={!isNew}
          value={value.name}
          onChange={(name) => onChange({ ...value, name })}
        />
        <TextEntry
          label="Description"
          placeholder="Optional"
          value={value.description}
          onChange={(description) => onChange({ ...value, description })}
        />
        <TextEntry
          label="When it has the tag"
          list={tagList}
          value={when.tag}
          onChange={(tag) => onChange({ ...value, when: { ...when, tag } })}
        />
        <ListEntry
          label="And its name fits"
          placeholder="Any name. Or: orders*, shop/public.*"
          value={when.names}
          onChange={(names) => onChange({ ...value, when: { ...when, names } })}
        />
      </div>
      <datalist id={tagList}>
        {[...new Set(tags.map(({ name }) => name))].map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      <SelectEntry label="Do" options={ACTIONS} value={value.do} onChange={choose} />
      <Settings
        cluster={cluster}
        value={value.with}
        onChange={(settings) => onChange({ ...value, with: settings })}
      />
    </>
  );
}
