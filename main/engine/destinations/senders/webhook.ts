// https://github.com/standard-webhooks/standard-webhooks/blob/main/spec/standard-webhooks.md
import { createHash, createHmac } from 'node:crypto';
import { fail } from '../../../../shared/problem.ts';
import type { WebhookDestination } from '../../../../shared/service/destinations/webhook.ts';
import { readSecret } from '../../clusters/secrets/place.ts';
import { fitsGlob } from '../../glob.ts';
import { httpCaller } from '../http.ts';
import type { Outgoing, SenderKind } from '../sender.ts';

const MIN_KEY_BYTES = 24;

export function signingKey(secret: string): Buffer {
  const [, encoded = ''] = /^(?:whsec_)?([A-Za-z0-9+/]+={0,2})$/.exec(secret.trim()) ?? [];
  const key = Buffer.from(encoded, 'base64');
  if (key.length >= MIN_KEY_BYTES) return key;
  fail(
    'destination-secret',
    `The webhook's secret is not ${MIN_KEY_BYTES} or more bytes in base64.`,
    'Make one with: echo "whsec_$(openssl rand -base64 32)"',
  );
}

export function signedHeaders(keys: Buffer[], id: string, seconds: number, body: string) {
  const sign = (key: Buffer) => createHmac('sha256', key).update(`${id}.${seconds}.${body}`).digest('base64');
  return {
    'webhook-id': id,
    'webhook-timestamp': String(seconds),
    'webhook-signature': keys.map((key) => `v1,${sign(key)}`).join(' '),
  };
}

/**
 * The same for each retry. An event's own id will not do: its erasure has it too, and would be dropped as a
 * repeat. Nor is the value hashed, which would let a short secret be guessed after its erasure.
 */
function messageId(events: Outgoing[]): string {
  const marks = events.map(({ kind, source, id, offset }) => [kind, source, id, String(offset)]);
  return `msg_${createHash('sha256').update(JSON.stringify(marks)).digest('hex').slice(0, 32)}`;
}

export const webhookSender: SenderKind<WebhookDestination> = (settings, { context }) => {
  const call = httpCaller('The webhook', settings);
  const secrets = [settings.secret, settings.previousSecret].flatMap((place) => place ?? []);
  const isBatched = settings.batch > 1;
  return {
    batchSize: settings.batch,
    wants: ({ source }) => !settings.exceptSources.some((pattern) => fitsGlob(pattern, source)),
    async send({ events }, signal) {
      const keys = await Promise.all(
        secrets.map(async (place) => signingKey(await readSecret(place, "webhook's secret"))),
      );
      const records = events.map(({ record }) => record).join(',');
      const body = isBatched ? `[${records}]` : records;
      const seconds = Math.floor(Date.parse(context.now()) / 1000);
      const headers = {
        'content-type': `application/cloudevents${isBatched ? '-batch' : ''}+json; charset=utf-8`,
        ...signedHeaders(keys, messageId(events), seconds, body),
      };
      await call({ body, headers }, signal);
    },
  };
};
