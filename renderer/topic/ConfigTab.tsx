import { Lock, Pencil } from 'lucide-react';
import { useState } from 'react';
import type { ConfigEntry, TopicDetail } from '../../shared/contract/catalog.ts';
import { configInWords, describeConfig } from '../../shared/wording/config.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Badge } from '../ui/Badge.tsx';
import { actionsColumn, textColumn } from '../ui/columns.tsx';
import { EmptyState, NoMatch } from '../ui/EmptyState.tsx';
import { Filter, Switch } from '../ui/inputs.tsx';
import { Toolbar } from '../ui/layout.tsx';
import { useQuery } from '../api/use-query.ts';
import { SettingDialog } from '../changes/topic-dialogs.tsx';
import { IconButton } from '../ui/Button.tsx';
import { openDialog } from '../ui/DialogHost.tsx';
import { Unknown } from '../ui/values.tsx';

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
  const settings = useQuery('topics.settings', configs && { cluster: topic.cluster, topic: topic.name }).data;
  const edit = (entry: ConfigEntry) =>
    openDialog((close) => (
      <SettingDialog cluster={topic.cluster} topic={topic.name} entry={entry} onClose={close} />
    ));
  const defaultColumn: ArrayColumn<ConfigEntry> = {
    id: 'default',
    header: 'Default',
    hint: 'What would hold if the topic did not set it',
    width: 'minmax(150px, 1.2fr)',
    optional: true,
    cell({ name, source }) {
      const inherited = settings?.find((each) => each.name === name)?.inherited;
      return (
        source === 'topic' &&
        (inherited == null ? <Unknown /> : <span className="muted">{describeConfig(name, inherited)}</span>)
      );
    },
  };
  const actions = actionsColumn<ConfigEntry>(40, (entry) => (
    <IconButton small icon={Pencil} label={`Edit ${entry.name}`} onClick={() => edit(entry)} />
  ));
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
          columns={[...COLUMNS, defaultColumn, actions]}
          onOpen={edit}
          rows={rows}
          initialSort={{ by: 'source', descending: false }}
        />
      ) : (
        <NoMatch noun="setting" onClear={() => setFilter('')} />
      )}
    </>
  );
}
