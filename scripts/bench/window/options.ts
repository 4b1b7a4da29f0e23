import { parseArgs } from 'node:util';
import { SetupError } from '../../setup/error.ts';
import { chosenRounds } from '../setting.ts';

const PARTS = ['start', 'busy', 'idle', 'tail'] as const;

/** With no part's flag, every part. */
export function chosenOptions() {
  const { values } = parseArgs({ strict: false, options: { minutes: { type: 'string', default: '20' } } });
  const minutes = Number(values.minutes);
  if (!(minutes >= 1)) throw new SetupError('--minutes takes a number, 1 or more.', 'Try --minutes 5.');
  const named = PARTS.filter((part) => part in values);
  return { parts: named.length > 0 ? named : PARTS, rounds: chosenRounds(), minutes };
}
