import type { Attention } from '../../../shared/contract/diagnosis.ts';
import { destinationTrouble } from '../../../shared/wording/destination.ts';
import { plural } from '../../../shared/format.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { listDestinations } from './status.ts';

const TITLES = { failing: 'is failing', stopped: 'has stopped', silent: 'has gone silent' };

export function destinationAttention(context: Context, via: Connection): Attention[] {
  return listDestinations(context, via).flatMap((destination) => {
    const { cluster, name, state, deadLetters, lastError } = destination;
    const item = { cluster, severity: 'warning', owner: null, about: { kind: 'destination', name } } as const;
    if (state !== 'running' && state !== 'unknown') {
      const text = destinationTrouble(destination, Date.parse(context.now())) ?? '';
      return { ...item, title: `The destination ${name} ${TITLES[state]}`, text };
    }
    if (!deadLetters) return [];
    const title = `The destination ${name} has ${plural(deadLetters, 'dead letter')}`;
    return { ...item, title, text: lastError?.problem.message ?? 'Replay or discard them.' };
  });
}
