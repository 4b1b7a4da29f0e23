import { useId } from 'react';
import type { TopicField } from '../../shared/contract/schemas.ts';
import { CHECK_KINDS } from '../../shared/metadata/quality-checks.ts';
import { CHECK_LABELS } from '../../shared/wording/quality.ts';
import { Field, TextArea } from '../ui/inputs.tsx';
import { SelectEntry } from '../ui/SelectEntry.tsx';
import { TextEntry } from '../ui/TextEntry.tsx';
import type { Draft } from './draft.ts';

const KINDS = CHECK_KINDS.map((value) => ({ value, label: CHECK_LABELS[value] }));
const SIDES = [
  { value: 'value', label: 'Values' },
  { value: 'key', label: 'Keys' },
] as const;

interface CheckFieldsProps {
  draft: Draft;
  onChange: (draft: Draft) => void;
  /** To suggest. */
  fields?: TopicField[];
  /** A saved check keeps its kind. */
  fixedKind?: boolean;
}

function fieldHint(typed: string, fields: TopicField[]): string {
  const known = fields.find(({ path }) => path === typed.trim());
  if (known) return `${known.type}, by the ${known.source === 'registry' ? 'schema' : 'sample'}.`;
  return typed.trim() && fields.length > 0
    ? 'Neither the schema nor the sample has this field.'
    : 'Such as value.total, value.items[].sku, key or headers.trace-id.';
}

export function CheckFields({ draft, onChange, fields = [], fixedKind }: CheckFieldsProps) {
  const suggestions = useId();
  const { kind } = draft;
  const bind = <Key extends keyof Draft>(key: Key) => ({
    value: draft[key],
    onChange: (value: Draft[Key]) => onChange({ ...draft, [key]: value }),
  });
  const readsRecords = kind !== 'freshness' && kind !== 'volume';
  return (
    <>
      {!fixedKind && <SelectEntry label="Kind" options={KINDS} {...bind('kind')} />}
      {kind === 'freshness' && (
        <TextEntry
          label="Newest record at most"
          hint="How old it may be, by its timestamp: 90s, 15m, 2h or 1d."
          {...bind('within')}
        />
      )}
      {kind === 'volume' && (
        <TextEntry label="Window" hint="How far back committed records are counted." {...bind('window')} />
      )}
      {kind === 'schema' && <SelectEntry label="Applies to" options={SIDES} {...bind('side')} />}
      {readsRecords && kind !== 'schema' && (
        <>
          <TextEntry
            label="Field"
            list={suggestions}
            hint={fieldHint(draft.field, fields)}
            {...bind('field')}
          />
          <datalist id={suggestions}>
            {fields.map(({ path, type }) => (
              <option key={path} value={path} label={type} />
            ))}
          </datalist>
        </>
      )}
      {(kind === 'volume' || kind === 'range') && (
        <div className="field-pairs">
          <TextEntry label="At least" placeholder="No limit" {...bind('min')} />
          <TextEntry label="At most" placeholder="No limit" {...bind('max')} />
        </div>
      )}
      {kind === 'pattern' && (
        <TextEntry
          label="Pattern"
          placeholder="^ORD-\d+$"
          hint="RE2 syntax. Without ^ and $ it may match any part."
          {...bind('pattern')}
        />
      )}
      {kind === 'allowed' && (
        <Field label="Values" hint="One on each line. The whole team can read them.">
          {(control) => (
            <TextArea
              {...control}
              rows={4}
              value={draft.values}
              onChange={({ target }) => bind('values').onChange(target.value)}
            />
          )}
        </Field>
      )}
      {readsRecords && (
        <div className="field-pairs">
          <TextEntry label="Records to examine" hint="The newest, up to 10,000." {...bind('records')} />
          <TextEntry label="Percent that may fail" hint="More is a breach." {...bind('tolerate')} />
        </div>
      )}
    </>
  );
}
