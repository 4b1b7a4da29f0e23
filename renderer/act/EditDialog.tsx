import { useEffect, useState } from 'react';
import type { Message, Position } from '../../shared/contract/messages.ts';
import type { Payload } from '../../shared/contract/payload.ts';
import type { Encoding } from '../../shared/contract/produce.ts';
import { deadLetterOf, isDeadLetterHeader } from '../../shared/payloads/dead-letters.ts';
import type { Reply } from '../../shared/problem.ts';
import { api } from '../api/client.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Loading } from '../ui/EmptyState.tsx';
import { Segmented } from '../ui/inputs.tsx';
import { Notice, ProblemNotice } from '../ui/Notice.tsx';
import { RecordFields } from './RecordFields.tsx';
import { toRequest, useTyped, type Typed } from './typed.ts';
import { WriteDialog } from './WriteDialog.tsx';

interface EditProps {
  cluster: string;
  topic: string;
  position: Position;
  revealed?: boolean;
  onClose: () => void;
}

const TITLE = 'Edit and resend';
const MAX_EDITED_BYTES = 2 * 1024 * 1024;

const encodingOf = ({ format, schema }: Payload): Encoding =>
  format === 'absent'
    ? {}
    : { format, ...(format === 'protobuf' && schema?.name && { message: schema.name }) };

function toTyped({ key, value, headers }: Message): Typed {
  // The new record names its schema in a prefix, which a header must not contradict.
  const isOutdated = (name: string) =>
    Object.entries({ key, value }).some(
      ([side, { schema, error }]) =>
        schema && !error && (name === `__${side}_schema_id` || name.startsWith(`apicurio.${side}.`)),
    );
  return {
    key: key.format === 'absent' ? undefined : key.text,
    value: value.text,
    tombstone: value.format === 'absent',
    headers: headers
      .filter((header) => !isOutdated(header.key.text))
      .map((header) => ({
        key: header.key.text,
        value: header.value.format === 'absent' ? null : header.value.text,
        ...(header.key.format === 'hex' && { keyFormat: 'hex' }),
        ...(header.value.format === 'hex' && { valueFormat: 'hex' }),
      })),
    keyEncoding: encodingOf(key),
    valueEncoding: encodingOf(value),
    partition: undefined,
  };
}

const payloadsOf = ({ key, value, headers }: Message) => [
  key,
  value,
  ...headers.map((header) => header.value),
];

function EditForm({
  cluster,
  topic,
  position,
  message,
  revealed,
  onClose,
}: EditProps & { message: Message; revealed: boolean }) {
  const kept = useTyped(cluster, topic, position.partition, position.offset);
  // What was revealed goes when the dialog does.
  const own = useState<Typed>();
  const original = toTyped(message);
  const [typed = original, setTyped] = revealed ? own : kept;
  const [to, setTo] = useState(topic);
  const origin = deadLetterOf(message.headers)?.origin.topic;
  const shown =
    to === topic ? typed : { ...typed, headers: typed.headers.filter(({ key }) => !isDeadLetterHeader(key)) };
  const partition =
    shown.partition ?? (to === topic && typed.key === original.key ? position.partition : undefined);
  const note = message.value.note ?? message.key.note;
  return (
    <WriteDialog
      title={`${TITLE} to ${to}`}
      cluster={cluster}
      request={toRequest(cluster, to, { ...shown, partition })}
      onWritten={() => setTyped(undefined)}
      onClose={onClose}
    >
      {origin && origin !== topic && (
        <div className="row">
          <span className="soft">Send to</span>
          <Segmented
            label="Send to"
            value={to}
            options={[topic, origin].map((value) => ({ value, label: value }))}
            onChange={setTo}
          />
        </div>
      )}
      {note && (
        <Notice tone="warning" title="Only what is shown here is sent.">
          {note}
        </Notice>
      )}
      <RecordFields
        cluster={cluster}
        topic={to}
        typed={{ ...shown, partition }}
        onChange={(next) =>
          setTyped({ ...next, partition: next.partition === partition ? typed.partition : next.partition })
        }
      />
    </WriteDialog>
  );
}

export function EditDialog(props: EditProps) {
  const { cluster, topic, position, onClose } = props;
  const { partition, offset } = position;
  const [reveal, setReveal] = useState(props.revealed ?? false);
  const [reply, setReply] = useState<Reply<Message>>();
  useEffect(() => {
    let wanted = true;
    void api
      .call('messages.get', { cluster, topic, partition, offset, reveal, previewBytes: MAX_EDITED_BYTES })
      .then((answer) => wanted && setReply(answer));
    return () => void (wanted = false);
  }, [cluster, topic, partition, offset, reveal]);

  const message = reply?.ok ? reply.value : null;
  const payloads = message ? payloadsOf(message) : [];
  const masked = [...new Set(payloads.flatMap((each) => each.masked ?? []))];
  const cut =
    message && (payloads.some(({ truncated }) => truncated) || message.headers.length < message.headerCount);
  if (message && masked.length === 0 && !cut)
    return <EditForm {...props} message={message} revealed={reveal} />;
  return (
    <Dialog
      title={TITLE}
      description={`${topic}, partition ${partition}, offset ${offset}`}
      submitLabel={masked.length > 0 ? 'Reveal and edit' : 'Preview'}
      canSubmit={masked.length > 0 && !cut && !reveal}
      onSubmit={async () => setReveal(true)}
      onClose={onClose}
    >
      {!reply && <Loading />}
      {reply?.ok === false && <ProblemNotice problem={reply.problem} />}
      {cut && (
        <Notice title="This record is too large to edit here.">
          Export it, edit the file, and produce that.
        </Notice>
      )}
      {!cut && masked.length > 0 && (
        <Notice tone="warning" title={`Editing shows its masked fields: ${masked.join(', ')}.`}>
          The activity log records that. Resending it unchanged needs no reveal.
        </Notice>
      )}
    </Dialog>
  );
}
