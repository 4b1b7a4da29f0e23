import type { Destination } from '../contract/destinations.ts';
import { formatAge, plural } from '../format.ts';

const TYPE_LABELS = new Map([
  ['webhook', 'Webhook'],
  ['slack', 'Slack'],
  ['openlineage', 'OpenLineage'],
  ['atlas', 'Atlas'],
  ['ranger', 'Ranger'],
]);

export const describeDestinationType = (type: string): string => TYPE_LABELS.get(type) ?? type;

/** Why it is not delivering, or may not be. Null while it runs well. */
export function destinationTrouble(destination: Destination, now = Date.now()): string | null {
  const { state, instance, reportedAt, failingSince, lastError, lag } = destination;
  const lastWord = `${instance} last reported ${formatAge(reportedAt, now)}.`;
  const behind = lag ? ` It is ${plural(lag, 'record')} behind.` : '';
  switch (state) {
    case 'running':
      return null;
    case 'failing':
      return `${lastError?.problem.message ?? ''} It began to fail ${formatAge(failingSince ?? reportedAt, now)}.${behind}`.trim();
    case 'stopped':
      return `No instance of the service runs it. ${lastWord}${behind}`;
    case 'silent':
      return `The service has gone silent: ${lastWord}${behind}`;
    case 'unknown':
      return `Its present state cannot be read from the governance topic. ${lastWord}`;
  }
}

/** What an instance of the service calls it, among its work and its problems. */
export const destinationLabel = (name: string): string => `Destination ${name}`;
