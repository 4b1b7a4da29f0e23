import { Lock, SearchX } from 'lucide-react';
import { useState } from 'react';
import type { ConfigEntry, TopicDetail } from '../../shared/contract/catalog.ts';
import { formatBytes, formatDuration } from '../../shared/format.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Badge } from '../ui/Badge.tsx';
import { textColumn } from '../ui/columns.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { Filter, Switch } from '../ui/inputs.tsx';
import { Toolbar } from '../ui/layout.tsx';

const LONG_MAX = '9223372036854775807';

/** Null for a value that says it all by itself. */
export function configInWords({ name, value }: ConfigEntry): string | null {
  const format = name.endsWith('.ms') ? formatDuration : name.endsWith('.bytes') ? formatBytes : null;
  if (!format || value === null) return null;
  if (value === LONG_MAX || (value === '-1' && name.includes('retention.'))) return 'no limit';
  return Number(value) >= 1000 ? format(Number(value)) : null;
}

const SOURCES = {
  topic: 'Set on the topic',
  broker: 'Set on the brokers',
  default: 'Default',
  unknown: 'Unknown',
};
const rank = ({ source }: ConfigEntry) => Object.keys(SOURCES).indexOf(source);

const COLUMNS: ArrayColumn<ConfigEntry>[] = [
  { ...textColumn('name', 'Name', 'minmax(260px, 1.4fr)'), cell: ({ name }) => <code>{name}</code> },
  {
    id: 'value',
    header: 'Value',
    width: 'minmax(220px, 2fr)',
    cell: (entry) =>
      entry.value ? (
        <span className="row">
          <code className="truncate" title={entry.value}>
            {entry.value}
          </code>
          <span className="muted">{configInWords(entry)}</span>
        </span>
      ) : (
        <span className="muted">
          {entry.sensitive ? 'hidden by the broker' : entry.value === null ? 'not set' : 'empty'}
        </span>
      ),
  },
  {
    id: 'source',
    header: 'Source',
    width: '150px',
    sortBy: rank,
    cell: ({ source }) =>
      source === 'topic' ? (
        <Badge tone="accent">{SOURCES.topic}</Badge>
      ) : (
        <span className="muted">{SOURCES[source]}</span>
      ),
  },
];

export function ConfigTab({ detail: { configs, topic } }: { detail: TopicDetail }) {
  const [filter, setFilter] = useState('');
  const [hideDefaults, setHideDefaults] = useState(false);
  if (!configs) {
    return (
      <EmptyState icon={Lock} title="The configuration could not be read">
        It takes an answer from the broker, and a DESCRIBE_CONFIGS ACL on {topic.name}.
      </EmptyState>
    );
  }
  const rows = configs.filter(
    ({ name, value, source }) =>
      `${name} ${value ?? ''}`.toLowerCase().includes(filter.trim().toLowerCase()) &&
      !(hideDefaults && source === 'default'),
  );
  return (
    <>
      <Toolbar>
        <Filter label="Filter the settings" value={filter} onChange={setFilter} />
        <span className="grow" />
        <Switch checked={hideDefaults} onChange={setHideDefaults}>
          Hide defaults
        </Switch>
      </Toolbar>
      {rows.length > 0 ? (
        <ArrayTable
          label="Configuration"
          columns={COLUMNS}
          rows={rows}
          initialSort={{ by: 'source', descending: false }}
        />
      ) : (
        <EmptyState icon={SearchX} title="No setting matches" />
      )}
    </>
  );
}
