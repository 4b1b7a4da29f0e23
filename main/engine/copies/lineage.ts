import type { Subject } from '../audit/subject.ts';
import { kafkaId } from '../../../shared/ids.ts';
import type { Context } from '../context.ts';
import { recordSightings } from '../evidence/sightings.ts';
import { MAPPED, Statement } from '../evidence/statement.ts';
import { transactionalIdOf, type CopyOrder } from './copier.ts';
import { treatmentIn } from './treatments.ts';

const sourceOf = ({ workspace }: Subject, policy: string, topic: string) => ({
  workspace,
  name: `pseudonymise/${policy}/${topic}`,
  shared: true,
});

/** `treated` are the paths that no record of the copy has in the clear. Any other is said to arrive. */
export function stateLineage(
  context: Context,
  connection: Subject,
  policy: string,
  order: CopyOrder,
  treated: string[],
): void {
  const [from = '', to = ''] = [order.source, order.target].map((name) =>
    kafkaId(connection.clusterId, 'topic', name),
  );
  const dropped = treated.filter((path) => treatmentIn(order, path) === 'drop');
  const said = new Statement(`copy-to-${order.target}`, 'observed')
    .say('type', 'Headwater policy')
    .claim('transactionalId', transactionalIdOf(order.target))
    .reads(from, MAPPED)
    .writes(to, MAPPED)
    .feeds(from, to, {
      detail: { fields: 'same', ...(dropped.length > 0 && { dropped: dropped.join(',') }) },
    });
  for (const path of treated.filter((each) => !dropped.includes(each)))
    said.feeds(`${from}#${path}`, `${to}#${path}`, { detail: { masked: true } });
  recordSightings(context, sourceOf(connection, policy, order.source), said.sightings, () => true);
}

export const endLineage = (context: Context, connection: Subject, policy: string, topic: string): void =>
  recordSightings(context, sourceOf(connection, policy, topic), [], () => true);
