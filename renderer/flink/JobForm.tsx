import { useId } from 'react';
import { JOB_KINDS } from '../../shared/contract/flink.ts';
import { JOB_KIND_LABELS } from '../../shared/wording/flink.ts';
import { useQuery } from '../api/use-query.ts';
import { PseudonymKey } from '../copies/PseudonymKey.tsx';
import { TreatmentFields } from '../copies/TreatmentFields.tsx';
import { Link } from '../ui/Link.tsx';
import { SelectEntry } from '../ui/SelectEntry.tsx';
import { TextEntry } from '../ui/TextEntry.tsx';
import type { Draft } from './draft.ts';

const KIND_OPTIONS = JOB_KINDS.map((value) => ({ value, label: JOB_KIND_LABELS[value] }));
const FROM_OPTIONS = [
  { value: 'earliest', label: 'The oldest record' },
  { value: 'latest', label: 'New records' },
] as const;
const SUGGESTIONS = 20;

function TopicEntry({ cluster, ...entry }: { cluster: string } & Parameters<typeof TextEntry>[0]) {
  const list = useId();
  const { data } = useQuery(
    'topics.list',
    { cluster, query: entry.value, limit: SUGGESTIONS },
    { keepPrevious: true },
  );
  return (
    <>
      <TextEntry {...entry} list={list} />
      <datalist id={list}>
        {data?.rows.map(({ name }) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}

function QueryEntry({ value, onChange }: { value: string; onChange: (name: string) => void }) {
  const queries = useQuery('queries.list', {}).data;
  if (queries?.length === 0)
    return (
      <p className="soft">
        There is no saved query yet. Write one under <Link to={{ page: 'sql' }}>SQL</Link>, and save it.
      </p>
    );
  const text = queries?.find(({ name }) => name === value)?.query;
  const options = queries?.map(({ name }) => ({ value: name, label: name })) ?? [];
  return (
    <>
      <SelectEntry
        label="Saved query"
        options={[{ value: '', label: 'Choose one' }, ...options]}
        value={value}
        onChange={onChange}
      />
      {text && <pre className="flink-code">{text}</pre>}
    </>
  );
}

interface JobFormProps {
  cluster: string;
  draft: Draft;
  onChange: (draft: Draft) => void;
  /** It replaces a job, and so keeps its name. */
  isAgain: boolean;
}

export function JobForm({ cluster, draft, onChange, isAgain }: JobFormProps) {
  const bind = <Key extends keyof Draft>(key: Key) => ({
    value: draft[key],
    onChange: (value: Draft[Key]) => onChange({ ...draft, [key]: value }),
  });
  const { kind } = draft;
  return (
    <>
      <SelectEntry label="Kind" options={KIND_OPTIONS} {...bind('kind')} />
      <TextEntry
        label="Name"
        hint="Also its name among the applications."
        disabled={isAgain}
        {...bind('name')}
      />
      {kind === 'detect' && (
        <TopicEntry
          cluster={cluster}
          label="Topics"
          hint="Names, or patterns such as orders.*, with commas between them."
          {...bind('topic')}
        />
      )}
      {kind === 'pseudonymise' && <TopicEntry cluster={cluster} label="Source topic" {...bind('topic')} />}
      {kind === 'filter' && <QueryEntry {...bind('query')} />}
      {kind !== 'detect' && <TopicEntry cluster={cluster} label="Target topic" {...bind('target')} />}
      {kind === 'pseudonymise' && (
        <>
          <TreatmentFields value={draft} onChange={onChange} />
          <PseudonymKey />
        </>
      )}
      <SelectEntry label="Start with" options={FROM_OPTIONS} {...bind('from')} />
      <TextEntry
        label="Brokers, as Flink reaches them"
        placeholder="As this laptop does"
        {...bind('bootstrap')}
      />
      <TextEntry
        label="Schema registry, as Flink reaches it"
        placeholder="As this laptop does"
        {...bind('registry')}
      />
    </>
  );
}
