import { Plus, X } from 'lucide-react';
import { useEffect, useMemo, useState } from 'react';
import { FORMAT_CHOICES, type Side } from '../../shared/contract/payload.ts';
import type { TypedHeader } from '../../shared/contract/produce.ts';
import { useQuery } from '../api/use-query.ts';
import { FORMAT_LABELS } from '../decoding/labels.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { Field, Input, Select, Switch, TextArea } from '../ui/inputs.tsx';
import { hasMembers, respace } from './respace.ts';
import type { Typed } from './typed.ts';

interface FieldsProps {
  cluster: string;
  topic: string;
  typed: Typed;
  onChange: (typed: Typed) => void;
}

const SETTLE_MS = 200;

/** How the topic encodes, and where the key goes, once typing pauses. */
function useDescription({ cluster, topic, typed: { key, keyEncoding, valueEncoding } }: FieldsProps) {
  const [settled, setSettled] = useState(key);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(key), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [key]);
  const { data, problem, answered } = useQuery(
    'produce.describe',
    { cluster, topic, key: settled, keyEncoding, valueEncoding },
    { keepPrevious: true },
  );
  return { data, problem, current: answered?.key === key };
}

export function EncodingSelect({
  side,
  typed,
  onChange,
}: { side: Side } & Pick<FieldsProps, 'typed' | 'onChange'>) {
  return (
    <Select
      label={`Encoding of the ${side}`}
      value={typed[`${side}Encoding`].format ?? 'auto'}
      options={FORMAT_CHOICES.map((value) => ({
        value,
        label: value === 'auto' ? 'As the topic' : FORMAT_LABELS[value],
      }))}
      onChange={(format) => onChange({ ...typed, [`${side}Encoding`]: format === 'auto' ? {} : { format } })}
    />
  );
}

function Headers({
  headers,
  onChange,
}: {
  headers: TypedHeader[];
  onChange: (headers: TypedHeader[]) => void;
}) {
  return headers.map((header, at) => (
    <div key={at} className="row act-header">
      <Input
        className="mono"
        aria-label={`Name of header ${at + 1}`}
        placeholder="Header"
        value={header.key}
        onChange={({ target }) => onChange(headers.with(at, { ...header, key: target.value }))}
      />
      {header.keyFormat && <Badge>hex</Badge>}
      <Input
        className="mono"
        aria-label={`Value of header ${at + 1}`}
        placeholder={header.value === null ? 'null' : 'Value'}
        value={header.value ?? ''}
        onChange={({ target }) => onChange(headers.with(at, { ...header, value: target.value }))}
      />
      {header.valueFormat && <Badge>hex</Badge>}
      <IconButton
        small
        icon={X}
        label={`Remove header ${at + 1}`}
        onClick={() => onChange(headers.toSpliced(at, 1))}
      />
    </div>
  ));
}

export function RecordFields(props: FieldsProps) {
  const { typed, onChange } = props;
  const { data, problem, current } = useDescription(props);
  const change = (part: Partial<Typed>) => onChange({ ...typed, ...part });
  const isJson = useMemo(() => hasMembers(typed.value), [typed.value]);
  const byKey =
    typed.key === undefined
      ? 'Any partition'
      : current && data?.partition != null
        ? `Partition ${data.partition}, by key`
        : 'Partition by key';
  const partitions = Array.from({ length: data?.partitionCount ?? (typed.partition ?? -1) + 1 }, (_, at) => ({
    value: String(at),
    label: `Partition ${at}`,
  }));
  return (
    <>
      <Field label="Key" hint={data && typed.key !== undefined && `Encoded as ${data.key}`}>
        {(control) => (
          <div className="row">
            <Input
              {...control}
              className="mono"
              placeholder={typed.key === '' ? 'Empty' : 'No key'}
              value={typed.key ?? ''}
              onChange={({ target }) => change({ key: target.value || undefined })}
            />
            <EncodingSelect side="key" {...props} />
          </div>
        )}
      </Field>
      <Field
        label="Value"
        hint={
          typed.tombstone
            ? 'A tombstone deletes its key from a compacted topic.'
            : (problem?.message ?? (data ? `Encoded as ${data.value}` : '\u00a0'))
        }
      >
        {(control) => (
          <div className="row act-value">
            <TextArea
              {...control}
              className="mono"
              rows={8}
              disabled={typed.tombstone}
              value={typed.value}
              onChange={({ target }) => change({ value: target.value })}
            />
            <div className="act-value-tools">
              <EncodingSelect side="value" {...props} />
              {isJson && !typed.tombstone && (
                <Button
                  small
                  variant="ghost"
                  title="As JSON or text, the spacing is sent too"
                  onClick={() => change({ value: respace(typed.value) })}
                >
                  {typed.value.includes('\n') ? 'Compact' : 'Indent'}
                </Button>
              )}
            </div>
          </div>
        )}
      </Field>
      <Headers headers={typed.headers} onChange={(headers) => change({ headers })} />
      <div className="row">
        <Button icon={Plus} onClick={() => change({ headers: [...typed.headers, { key: '', value: '' }] })}>
          Header
        </Button>
        <Switch checked={typed.tombstone} onChange={(tombstone) => change({ tombstone })}>
          Tombstone
        </Switch>
        <span className="grow" />
        <Select
          label="Partition"
          value={String(typed.partition ?? '')}
          options={[{ value: '', label: byKey }, ...partitions]}
          onChange={(partition) => change({ partition: partition === '' ? undefined : Number(partition) })}
        />
      </div>
    </>
  );
}
