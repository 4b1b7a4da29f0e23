import type { Contact } from '../../../shared/contract/apps.ts';
import { describeDoubt, formatByteRate, producerLabel } from '../../../shared/wording/producer.ts';
import { describeQuota } from '../../../shared/wording/quota.ts';
import type { Examined } from './writers.ts';

/** Whoever names a client must not be able to add a line, or to call a whole channel. */
const plain = (text: string) =>
  text
    .replace(/[\p{Cc}\u2028\u2029]+/gu, ' ')
    .replace(/(@|<!)(?=(channel|here|everyone|all)\b)/g, '$1\u200b');

export function incidentSummary({ writer, quota }: Examined, contact: Contact | null): string {
  const {
    cluster,
    topic,
    producerId,
    app,
    grade,
    environment,
    owner,
    findings,
    currentBytesPerSecond: rate,
  } = writer;
  const ways = [contact?.chat, contact?.mail, contact?.onCall && `on call: ${contact.onCall}`].filter(
    Boolean,
  );
  const lines = [
    `${app ?? producerLabel(producerId)} writing to ${topic} on ${cluster}: ${findings.map(({ title }) => title.toLowerCase()).join(', ') || 'nothing found'}`,
    ...findings.map(({ text, estimate }) => `- ${text}${estimate ? ' (estimate)' : ''}`),
    `Application: ${app ? `${app} (${grade})` : describeDoubt(writer)}`,
    `Environment: ${environment ?? 'unknown'}`,
    `Owner: ${owner ?? 'unknown'}${ways.length > 0 ? ` (${ways.join(', ')})` : ''}`,
    `Client id: ${writer.clientId ?? 'unknown'}`,
    `Principal: ${writer.principal ?? 'unknown'}`,
    `Producer id: ${producerId ?? 'none'}`,
    `Rate: ${rate === null ? 'unknown' : formatByteRate(rate)}`,
    `Quota: ${quota ? describeQuota(quota) : 'unknown'}`,
    ...findings.slice(0, 1).map(({ advice }) => `Next: ${advice}`),
    `As of ${writer.surveyedAt.slice(0, 19).replace('T', ' ')} UTC`,
  ];
  return lines.map(plain).join('\n');
}
