import { setTimeout as sleep } from 'node:timers/promises';
import { SLACK_NOTICES, type SlackDestination } from '../../../../shared/service/destinations/slack.ts';
import { httpCaller } from '../http.ts';
import type { SenderKind } from '../sender.ts';
import { pack, toMessage } from './slack/message.ts';
import { NOTICE_KINDS } from './slack/notices.ts';
import { ownerBook } from './slack/owners.ts';

/** Slack allows an incoming webhook one message a second. */
const BETWEEN_POSTS_MS = 1000;
const REMEMBERED = 50_000;

export const slackSender: SenderKind<SlackDestination> = (settings, scope) => {
  const call = httpCaller('Slack', settings);
  const kinds = SLACK_NOTICES.filter((name) => settings.notify.includes(name)).map(
    (name) => NOTICE_KINDS[name],
  );
  // Slack has no idempotency key, and a batch that failed half-way comes again whole.
  const posted = new Set<string>();
  let nextPostAtMs = 0;

  function remember(keys: string[]): void {
    for (const key of keys) posted.add(key);
    for (const oldest of posted) {
      if (posted.size <= REMEMBERED) break;
      posted.delete(oldest);
    }
  }

  return {
    batchSize: 1000,
    wants: (event) => kinds.some((kind) => kind.wants(event)),
    async send({ events }, signal) {
      const reading = { ...scope, settings, book: ownerBook(scope) };
      const byKind = Map.groupBy(events, (event) => kinds.find((kind) => kind.wants(event)));
      const notices = kinds.flatMap((kind) => {
        const byKey = new Map(byKind.get(kind)?.map((event) => [kind.keyOf(event), event]));
        const fresh = [...byKey].flatMap(([key, event]) => (posted.has(key) ? [] : event));
        return fresh.length > 0 ? kind.write(fresh, reading) : [];
      });
      for (const some of pack(notices)) {
        await sleep(Math.max(0, nextPostAtMs - performance.now()), null, { signal });
        await call({ body: toMessage(some) }, signal).finally(
          () => (nextPostAtMs = performance.now() + BETWEEN_POSTS_MS),
        );
        remember(some.flatMap(({ keys }) => keys));
      }
    },
  };
};
