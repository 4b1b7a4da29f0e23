import type { Message } from '../../shared/contract/messages.ts';
import { localDate, localClock } from '../messages/values.tsx';
import { navigate } from '../shell/navigation.ts';

/** An id's story mostly begins shortly before any record of it, and all of a cluster's past is much to read. */
const LOOK_BACK_MS = 24 * 3_600_000;

/** Searches every topic for a text that was seen in a record. */
export function follow(cluster: string, text: string, { timestamp }: Message): void {
  const from = timestamp && new Date(Math.max(0, Math.min(Date.parse(timestamp), Date.now()) - LOOK_BACK_MS));
  navigate({
    page: 'search',
    cluster,
    text,
    since: from ? `${localDate(from)} ${localClock(from).slice(0, 5)}` : '',
  });
}
