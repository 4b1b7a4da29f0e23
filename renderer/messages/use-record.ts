import { useEffect, useState } from 'react';
import type { Message, Position } from '../../shared/contract/messages.ts';
import type { Reply } from '../../shared/problem.ts';
import { api } from '../api/client.ts';

/** A topic, and whether its sensitive fields are being shown. */
export interface Source {
  cluster: string;
  topic: string;
  reveal: boolean;
}

export const DETAIL_PREVIEW_BYTES = 256 * 1024;
/** Records that the arrow keys only pass over are not fetched. */
const SETTLE_MS = 120;

export const hasWholeHeaders = ({ headers, headerCount }: Message) =>
  headers.length === headerCount && headers.every(({ key, value }) => !key.truncated && !value.truncated);

const isWhole = (record: Message) =>
  !record.key.truncated && !record.value.truncated && hasWholeHeaders(record);

/** One record from the broker; with no position, nothing. While more of it loads, the last answer stays. */
export function useFetched(source: Source, position: Position | null, previewBytes: number | undefined) {
  const { partition, offset } = position ?? {};
  const asked = position && JSON.stringify({ ...source, partition, offset });
  const [attempt, setAttempt] = useState(0);
  const wanted = `${previewBytes} ${attempt}`;
  const [loaded, setLoaded] = useState<{ asked: string; wanted: string; reply: Reply<Message> }>();
  useEffect(() => {
    if (asked === null) return;
    let current = true;
    const timer = setTimeout(async () => {
      const reply = await api.call('messages.get', {
        ...(JSON.parse(asked) as Source & Position),
        previewBytes,
      });
      if (current) setLoaded({ asked, wanted, reply });
    }, SETTLE_MS);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [asked, wanted, previewBytes]);
  const reply = loaded?.asked === asked ? loaded.reply : undefined;
  return {
    record: reply?.ok ? reply.value : undefined,
    problem: reply?.ok === false ? reply.problem : null,
    loading: asked !== null && (!reply || loaded?.wanted !== wanted),
    retry: () => setAttempt(attempt + 1),
  };
}

/** The row itself if it holds the whole record, and otherwise more of it. */
export function useRecord(source: Source, row: Message, previewBytes: number | undefined) {
  const fetched = useFetched(source, isWhole(row) ? null : row, previewBytes);
  return { ...fetched, record: fetched.record ?? row };
}
