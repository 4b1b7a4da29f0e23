import type { Producer } from '../../../shared/contract/producers.ts';
import type { Truth } from './truth.ts';

/** `withheld` is the only true answer for a line that several applications, or an unregistered one, wrote. */
export type Verdict = 'right' | 'unknown' | 'withheld' | 'wrong';

/** Any stated application, owner, client id or principal that is not true of every writer is wrong. */
export function verdictOf({ writers }: Truth, answer: Producer | undefined): Verdict {
  const { app = null, owner = null, clientId = null, principal = null } = answer ?? {};
  const isWrong = writers.some(
    (writer) =>
      (app !== null && app !== writer.app) ||
      (owner !== null && owner !== writer.team) ||
      (principal !== null && principal !== `User:${writer.user}`) ||
      (clientId !== null && writer.clientId !== undefined && clientId !== writer.clientId),
  );
  if (isWrong) return 'wrong';
  if (new Set(writers.map((writer) => writer.app)).size > 1 || writers[0]?.team === null) return 'withheld';
  return app === null ? 'unknown' : 'right';
}
