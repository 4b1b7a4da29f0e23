import { ArrowLeftRight, Ban, Columns3, Eraser, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { configInWords, describeConfig } from '../../shared/wording/config.ts';
import type { ConfigEntry, TopicDetail } from '../../shared/contract/catalog.ts';
import { plural } from '../../shared/format.ts';
import { instantOf } from '../../shared/parse-time.ts';
import { useQuery } from '../api/use-query.ts';
import { ClusterSelect, useOneCluster } from '../clusters/ClusterSelect.tsx';
import { navigate } from '../shell/navigation.ts';
import { openDialog } from '../ui/DialogHost.tsx';
import { Field, Segmented, Switch, TextArea } from '../ui/inputs.tsx';
import { MenuButton } from '../ui/MenuButton.tsx';
import { TextEntry } from '../ui/TextEntry.tsx';
import { useForm } from '../ui/use-form.ts';
import { BlockDialog } from './acl-dialogs.tsx';
import { ChangeDialog, openChange, type ChangeProps } from './ChangeDialog.tsx';
import { digitsIn, numberIn, partitionsIn, settingsIn, TIME_HINT } from './typed.ts';

type TopicProps = ChangeProps & { topic: string };

export function CreateTopicDialog({ onClose }: { onClose: () => void }) {
  const [form, bind] = useForm({
    cluster: useOneCluster() ?? '',
    name: '',
    partitions: '',
    replicas: '',
    configs: '',
  });
  const { cluster } = form;
  const topic = form.name.trim();
  const count = (label: string, typed: string) => (typed.trim() ? numberIn(label, typed) : undefined);
  return (
    <ChangeDialog
      {...{ cluster, onClose }}
      title="Create a topic"
      ready={topic !== ''}
      change={() => ({
        kind: 'topic-create',
        topic,
        partitions: count('Partitions', form.partitions),
        replicationFactor: count('Replicas', form.replicas),
        configs: settingsIn(form.configs),
      })}
      onDone={() => navigate({ page: 'topic', cluster, name: topic })}
    >
      <ClusterSelect {...bind('cluster')} />
      <TextEntry label="Name" autoFocus {...bind('name')} />
      <div className="field-pairs">
        <TextEntry
          label="Partitions"
          placeholder="The brokers' default"
          inputMode="numeric"
          {...bind('partitions')}
        />
        <TextEntry
          label="Replicas"
          placeholder="The brokers' default"
          inputMode="numeric"
          {...bind('replicas')}
        />
      </div>
      <Field label="Settings" hint="One on each line. The brokers' defaults hold for the rest.">
        {(control) => (
          <TextArea
            {...control}
            className="mono"
            rows={3}
            placeholder="retention.ms=604800000"
            value={form.configs}
            onChange={({ target }) => bind('configs').onChange(target.value)}
          />
        )}
      </Field>
    </ChangeDialog>
  );
}

function AddPartitionsDialog({ topic, has, ...props }: TopicProps & { has: number }) {
  const [total, setTotal] = useState(String(has + 1));
  return (
    <ChangeDialog
      {...props}
      title={`Add partitions to ${topic}`}
      change={() => ({ kind: 'topic-partitions', topic, partitions: numberIn('The new total', total) })}
    >
      <TextEntry
        label="New total"
        hint={`It has ${plural(has, 'partition')} now.`}
        autoFocus
        inputMode="numeric"
        value={total}
        onChange={setTotal}
      />
    </ChangeDialog>
  );
}

const CUTS = [
  { value: 'time', label: 'Before a time' },
  { value: 'offset', label: 'Before an offset' },
  { value: 'latest', label: 'All of them' },
] as const;

function DeleteRecordsDialog({ topic, ...props }: TopicProps) {
  const [{ type, time, offset, partitions }, bind] = useForm({
    type: 'time' as (typeof CUTS)[number]['value'],
    time: '',
    offset: '',
    partitions: '',
  });
  return (
    <ChangeDialog
      {...props}
      title={`Delete records of ${topic}`}
      ready={type === 'latest' || { time, offset }[type].trim() !== ''}
      change={() => ({
        kind: 'records-delete',
        topic,
        partitions: partitionsIn(partitions),
        before:
          type === 'time'
            ? { type, time: instantOf(time) }
            : type === 'offset'
              ? { type, offset: digitsIn('The offset', offset) }
              : { type },
      })}
    >
      <Segmented label="Which records" options={CUTS} {...bind('type')} />
      {type === 'time' && <TextEntry label="Time" hint={TIME_HINT} autoFocus {...bind('time')} />}
      {type === 'offset' && (
        <TextEntry label="Offset" hint="The record at this offset is kept." {...bind('offset')} />
      )}
      <TextEntry label="Partitions" placeholder="All, or as in 0, 3" {...bind('partitions')} />
    </ChangeDialog>
  );
}

export function SettingDialog({ topic, entry, ...props }: TopicProps & { entry: ConfigEntry }) {
  const { name } = entry;
  const setting = useQuery('topics.settings', { cluster: props.cluster, topic }).data?.find(
    (each) => each.name === name,
  );
  const [value, setValue] = useState(entry.value ?? '');
  const [inherits, setInherits] = useState(false);
  const fallback = setting?.inherited == null ? null : describeConfig(name, setting.inherited);
  const hint = [!inherits && configInWords({ name, value }), fallback && `The default is ${fallback}.`]
    .filter(Boolean)
    .join('. ');
  return (
    <ChangeDialog
      {...props}
      title={`Change a setting of ${topic}`}
      change={{ kind: 'topic-config', topic, configs: { [name]: inherits ? null : value.trim() } }}
    >
      <TextEntry
        label={name}
        className="mono"
        autoFocus
        hint={hint}
        disabled={inherits}
        value={inherits ? (setting?.inherited ?? '') : value}
        onChange={setValue}
      />
      {entry.source === 'topic' && (
        <Switch checked={inherits} onChange={setInherits}>
          Go back to the default
        </Switch>
      )}
      {setting?.documentation && <p className="muted">{setting.documentation}</p>}
    </ChangeDialog>
  );
}

export const electLeaders = (cluster: string, topic?: string): void =>
  openChange('Elect preferred leaders', cluster, { kind: 'leaders-elect', topic });

export const deleteTopic = (cluster: string, topic: string, onDone?: () => void): void =>
  openChange(`Delete topic ${topic}`, cluster, { kind: 'topic-delete', topic }, onDone);

export function TopicActions({ detail }: { detail: TopicDetail }) {
  const { cluster, name: topic, partitions } = detail.topic;
  const ref = { cluster, topic };
  return (
    <MenuButton
      label="Change"
      groups={[
        [
          {
            label: 'Add partitions…',
            icon: Columns3,
            run: () =>
              openDialog((close) => <AddPartitionsDialog {...ref} has={partitions} onClose={close} />),
          },
          {
            label: 'Elect preferred leaders…',
            icon: ArrowLeftRight,
            run: () => electLeaders(cluster, topic),
          },
          {
            label: 'Block a principal…',
            icon: Ban,
            run: () => openDialog((close) => <BlockDialog {...ref} onClose={close} />),
          },
        ],
        [
          {
            label: 'Delete records…',
            icon: Eraser,
            run: () => openDialog((close) => <DeleteRecordsDialog {...ref} onClose={close} />),
          },
          {
            label: 'Delete topic…',
            icon: Trash2,
            run: () => deleteTopic(cluster, topic, () => navigate({ page: 'topics' }, { replace: true })),
          },
        ],
      ]}
    />
  );
}
