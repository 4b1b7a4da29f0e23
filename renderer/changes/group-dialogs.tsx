import { Rewind, Trash2 } from 'lucide-react';
import type { Group } from '../../shared/contract/catalog.ts';
import type { ResetTarget } from '../../shared/contract/changes.ts';
import { plural } from '../../shared/format.ts';
import { instantOf } from '../../shared/parse-time.ts';
import { navigate } from '../shell/navigation.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { openDialog } from '../ui/DialogHost.tsx';
import { Segmented } from '../ui/inputs.tsx';
import { Notice } from '../ui/Notice.tsx';
import { SelectEntry } from '../ui/SelectEntry.tsx';
import { TextEntry } from '../ui/TextEntry.tsx';
import { useForm } from '../ui/use-form.ts';
import { ChangeDialog, openChange } from './ChangeDialog.tsx';
import { digitsIn, numberIn, partitionsIn, TIME_HINT } from './typed.ts';

const TARGETS = [
  { value: 'earliest', label: 'Earliest' },
  { value: 'latest', label: 'Latest' },
  { value: 'time', label: 'A time' },
  { value: 'offset', label: 'An offset' },
  { value: 'shift', label: 'Shift by' },
] as const;

function ResetDialog({
  group: { cluster, name, topics, members },
  onClose,
}: {
  group: Group;
  onClose: () => void;
}) {
  const [form, bind] = useForm({
    type: 'earliest' as ResetTarget['type'],
    time: '',
    offset: '',
    shift: '',
    topic: topics.length === 1 ? (topics[0] ?? '') : '',
    partitions: '',
  });
  const { type, topic } = form;
  function target(): ResetTarget {
    if (type === 'time') return { type, time: instantOf(form.time) };
    if (type === 'offset') return { type, offset: digitsIn('The offset', form.offset) };
    return type === 'shift' ? { type, by: numberIn('The shift', form.shift) } : { type };
  }
  return (
    <ChangeDialog
      {...{ cluster, onClose }}
      title={`Reset the offsets of ${name}`}
      ready={type === 'earliest' || type === 'latest' || form[type].trim() !== ''}
      change={() => ({
        kind: 'offsets-reset',
        group: name,
        to: target(),
        topics: topic ? [{ topic: topic.trim(), partitions: partitionsIn(form.partitions) }] : undefined,
      })}
    >
      {Boolean(members) && (
        <Notice tone="warning" title={`At the last refresh it had ${plural(members ?? 0, 'member')}.`}>
          A live group is never reset. Stop its consumers first.
        </Notice>
      )}
      <Segmented label="Reset to" options={TARGETS} {...bind('type')} />
      {type === 'time' && <TextEntry label="Time" hint={TIME_HINT} {...bind('time')} />}
      {type === 'offset' && (
        <TextEntry
          label="Offset"
          hint="The next record to read, in each of the partitions."
          {...bind('offset')}
        />
      )}
      {type === 'shift' && (
        <TextEntry
          label="Offsets"
          hint="With a minus, it reads that many again."
          placeholder="-100"
          {...bind('shift')}
        />
      )}
      <div className="field-pairs">
        {topics.length > 0 ? (
          <SelectEntry
            label="Topic"
            options={[
              { value: '', label: 'All of its topics' },
              ...topics.map((each) => ({ value: each, label: each })),
            ]}
            {...bind('topic')}
          />
        ) : (
          <TextEntry label="Topic" {...bind('topic')} />
        )}
        <TextEntry
          label="Partitions"
          placeholder={topic ? 'All, or as in 0, 3' : 'All'}
          disabled={!topic}
          {...bind('partitions')}
        />
      </div>
    </ChangeDialog>
  );
}

export function GroupActions({ group }: { group: Group }) {
  const { cluster, name } = group;
  const remove = () =>
    openChange(`Delete group ${name}`, cluster, { kind: 'group-delete', group: name }, () =>
      navigate({ page: 'groups' }, { replace: true }),
    );
  return (
    <>
      <Button
        small
        icon={Rewind}
        onClick={() => openDialog((close) => <ResetDialog group={group} onClose={close} />)}
      >
        Reset offsets…
      </Button>
      <IconButton small icon={Trash2} label="Delete group…" onClick={remove} />
    </>
  );
}
