import { Command } from 'cmdk';
import { Check, Columns3, Eraser } from 'lucide-react';
import { useState } from 'react';
import type { Message } from '../../shared/contract/messages.ts';
import { useQuery } from '../api/use-query.ts';
import { IconButton } from '../ui/Button.tsx';
import { Popover } from '../ui/Popover.tsx';
import { fieldsIn, fromCatalog, pathOf, readField, type Field } from './fields.ts';
import { visible } from './lines.ts';
import type { Columns } from './use-columns.ts';
import type { Source } from './use-record.ts';
import { CellValue } from './values.tsx';

const SAMPLED_ROWS = 200;
const MAX_OFFERED = 200;

interface ColumnPickerProps {
  source: Source;
  columns: Columns;
  rows: Message[];
}

function Choices({ source: { cluster, topic }, columns, rows }: ColumnPickerProps) {
  const [typed, setTyped] = useState('');
  // Taken once, so that a live tail does not move the list under the pointer.
  const [{ sample, seen }] = useState(() => {
    const sample = rows.slice(-SAMPLED_ROWS).reverse();
    return { sample, seen: [...columns.fields, ...fieldsIn(sample)] };
  });
  // The catalog also knows fields that are rare, or lie beyond the previews.
  const known = useQuery('fields.list', { cluster, topic }).data?.fields ?? [];
  const all = [...seen, ...known.flatMap(({ path }) => fromCatalog(path) ?? [])];
  const offered = new Map(all.map((field) => [pathOf(field), field]));
  const matches = [...offered]
    .filter(([path]) => path.toLowerCase().includes(typed.trim().toLowerCase()))
    .slice(0, MAX_OFFERED);
  const example = (field: Field) =>
    sample
      .values()
      .map((row) => readField(row, field, 40))
      .find(({ kind }) => kind !== 'missing' && kind !== 'unknown');
  return (
    <Command className="column-picker" label="Fields" shouldFilter={false} vimBindings={false}>
      <Command.Input value={typed} onValueChange={setTyped} placeholder="Show a field as a column…" />
      <Command.List>
        <Command.Empty>No such field in these records or in the catalog.</Command.Empty>
        {matches.map(([path, field]) => (
          <Command.Item key={path} value={JSON.stringify(path)} onSelect={() => columns.toggle(field)}>
            {columns.has(field) ? <Check aria-label="Shown" /> : <span className="lucide" />}
            <span className="truncate mono">{visible(path)}</span>
            <span className="truncate grow">
              <CellValue cell={example(field) ?? { kind: 'missing' }} />
            </span>
          </Command.Item>
        ))}
        {columns.fields.length > 0 && typed === '' && (
          <Command.Item value="clear" onSelect={columns.clear}>
            <Eraser />
            <span className="soft">Remove all columns</span>
          </Command.Item>
        )}
      </Command.List>
    </Command>
  );
}

export const ColumnPicker = (props: ColumnPickerProps) => (
  <Popover label="Columns" trigger={<IconButton icon={Columns3} label="Columns" />}>
    <Choices {...props} />
  </Popover>
);
