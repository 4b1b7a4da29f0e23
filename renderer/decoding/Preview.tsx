import { useEffect, useState } from 'react';
import type { SideDecoding } from '../../shared/contract/decoding.ts';
import type { Message } from '../../shared/contract/messages.ts';
import type { Payload, Side } from '../../shared/contract/payload.ts';
import { jsonOf } from '../../shared/payloads/payload.ts';
import { attempt, ProblemError, type Reply } from '../../shared/problem.ts';
import { api } from '../api/client.ts';
import { jsonLines, visible } from '../messages/lines.ts';
import { Highlighted } from '../messages/values.tsx';
import { Badge } from '../ui/Badge.tsx';
import { Notice, ProblemNotice } from '../ui/Notice.tsx';
import { Spinner } from '../ui/Spinner.tsx';
import { FORMAT_LABELS } from './labels.ts';

interface Props {
  cluster: string;
  topic: string;
  side: Side;
  settings: SideDecoding;
}

const TYPING_PAUSE_MS = 200;
const PREVIEW_BYTES = 4000;

async function readNewest({ cluster, topic, side, settings }: Props, signal: AbortSignal) {
  // The other side is left to detection, so that a fault there does not hide this one.
  const decoding = { key: {}, value: {}, [side]: settings };
  const query = { cluster, topic, decoding, previewBytes: PREVIEW_BYTES };
  for await (const update of api.stream(
    'messages.read',
    { ...query, start: { kind: 'last', count: 1 } },
    signal,
  )) {
    const [unavailable] = update.status.unavailable;
    if (update.messages[0]) return update.messages[0];
    if (unavailable && update.status.phase === 'done') throw new ProblemError(unavailable.problem);
  }
  return null;
}

function useNewest(props: Props): Reply<Message | null> | undefined {
  const asked = JSON.stringify(props);
  const [reply, setReply] = useState<Reply<Message | null>>();
  useEffect(() => {
    const stopping = new AbortController();
    async function load() {
      const next = await attempt(() => readNewest(JSON.parse(asked) as Props, stopping.signal));
      if (!stopping.signal.aborted) setReply(next);
    }
    const timer = setTimeout(() => void load(), TYPING_PAUSE_MS);
    return () => {
      clearTimeout(timer);
      stopping.abort();
    };
  }, [asked]);
  return reply;
}

function Body({ payload }: { payload: Payload }) {
  const json = jsonOf(payload);
  if (json === null)
    return visible(payload.format === 'hex' ? payload.text.replace(/../g, '$& ') : payload.text);
  return jsonLines(json).map(({ text, depth }, index) => (
    <div key={index} style={{ marginLeft: `${2 * depth}ch` }}>
      <Highlighted json={text} />
    </div>
  ));
}

/** One side of the topic's newest record, as these settings would decode it. */
export function Preview(props: Props) {
  const { side } = props;
  const reply = useNewest(props);
  const payload = reply?.ok ? reply.value?.[side] : undefined;
  const shown = payload?.format === 'absent' ? undefined : payload;
  return (
    <div className="decoding-preview">
      <header>
        <span className="muted">Newest record</span>
        {payload && payload.format !== 'absent' && (
          <Badge tone={payload.error || payload.guessed ? 'warning' : 'neutral'}>
            {FORMAT_LABELS[payload.format]}
            {payload.guessed && ', a guess'}
          </Badge>
        )}
      </header>
      <div className="decoding-result" role="region" aria-label={`Preview of the ${side}`} tabIndex={0}>
        {!reply && <Spinner />}
        {reply?.ok === false && <ProblemNotice problem={reply.problem} />}
        {reply?.ok && !shown && (
          <span className="muted">{payload ? `It has no ${side}.` : 'The topic has no records.'}</span>
        )}
        {(shown?.error ?? shown?.note) && (
          <Notice tone={shown?.error ? 'warning' : 'neutral'} title="">
            {shown?.error ?? shown?.note}
          </Notice>
        )}
        {shown && (
          <div className="mono">
            <Body payload={shown} />
            {shown.truncated && '…'}
          </div>
        )}
      </div>
    </div>
  );
}
