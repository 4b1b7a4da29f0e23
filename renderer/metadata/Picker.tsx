import { Command } from 'cmdk';
import { Check, Eraser, Plus } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import type { TextField } from '../../shared/metadata/fields.ts';
import { useQuery } from '../api/use-query.ts';
import { useDefinedTags } from '../glossary/tag-looks.ts';
import { SENSITIVITIES, TagDot } from './labels.tsx';

interface PickerProps {
  field: Exclude<TextField, 'description'> | 'tags';
  label: string;
  /** The values that are set now. */
  current?: string[];
  /** Only values that are in use may be picked. */
  existingOnly?: boolean;
  /** Resolves to whether the value was saved. */
  onPick: (value: string) => Promise<boolean>;
  onClear?: (() => void) | undefined;
}

/** A refused value waits here for its picker to open again. */
const refused = new Map<string, string>();

/** Suggests the values in use, so that a team ends up with one spelling of each. */
export function Picker({ field, label, current = [], existingOnly, onPick, onClear }: PickerProps) {
  const [text, setText] = useState(refused.get(field) ?? '');
  useEffect(() => void refused.delete(field), [field]);
  const input = useRef<HTMLInputElement>(null);
  const { data } = useQuery('catalog.vocabulary', {});
  const defined = [...useDefinedTags().values()].map(({ name }) => name);
  const typed = text.trim();
  const counts = new Map(data?.[field].map(({ value, count }) => [value, count]));
  const known = new Set([
    ...(field === 'tags' ? [] : current),
    ...(field === 'sensitivity' ? SENSITIVITIES.keys() : []),
    ...counts.keys(),
    ...(field === 'tags' && !existingOnly ? defined : []),
  ]);
  const matches = [...known].filter((value) => value.toLowerCase().includes(typed.toLowerCase()));
  const isNew = typed !== '' && !known.has(typed) && !existingOnly;
  // Enter takes what was typed, unless it differs from a known value in case alone.
  const same = known.has(typed)
    ? typed
    : matches.find((value) => value.toLowerCase() === typed.toLowerCase());
  const values = [...new Set([same ?? [], isNew ? typed : [], matches.slice(0, 50)].flat())];

  async function pick(value: string): Promise<void> {
    setText('');
    if (await onPick(value)) return;
    if (input.current) setText((since) => since || value);
    else refused.set(field, value);
  }
  return (
    <Command label={label} shouldFilter={false} vimBindings={false}>
      <Command.Input ref={input} value={text} onValueChange={setText} placeholder={`${label}…`} />
      <Command.List>
        <Command.Empty>{existingOnly ? 'Nothing matches.' : 'Type a new one.'}</Command.Empty>
        {values.map((value) => (
          <Command.Item key={value} value={JSON.stringify(value)} onSelect={() => void pick(value)}>
            {!known.has(value) ? <Plus /> : field === 'tags' && <TagDot tag={value} />}
            <span className="truncate grow">{value}</span>
            {current.includes(value) && <Check aria-label="Set" />}
            <span className="muted figure">{known.has(value) ? counts.get(value) : 'new'}</span>
          </Command.Item>
        ))}
        {onClear && typed === '' && (
          <Command.Item value="clear" onSelect={onClear}>
            <Eraser />
            <span className="soft">Clear</span>
          </Command.Item>
        )}
      </Command.List>
    </Command>
  );
}
