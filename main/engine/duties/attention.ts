import type { Attention } from '../../../shared/contract/diagnosis.ts';
import { formatAge, formatSome } from '../../../shared/format.ts';
import { DAY_MS } from '../../../shared/time.ts';
import { destinationLabel } from '../../../shared/wording/destination.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { destinationAttention } from '../destinations/attention.ts';
import { listInstances } from './instances.ts';

/** People rely on the service's alerts, so its silence must not pass for calm. */
export function serviceAttention(context: Context, via: Connection): Attention[] {
  const { name: cluster, workspace } = via;
  const instances = listInstances(context, workspace);
  const nowMs = Date.parse(context.now());
  const warning = (title: string, text: string) => [
    {
      cluster,
      severity: 'warning' as const,
      owner: null,
      title,
      text,
      about: { kind: 'service' as const, name: '' },
    },
  ];
  const [first] = instances;
  if (first?.state === 'silent' && nowMs - Date.parse(first.heardAt) < DAY_MS)
    return instances.some(({ heardAt }) => heardAt > first.heardAt)
      ? []
      : warning(
          'The service is silent',
          `${first.name} was last heard from ${formatAge(first.heardAt, nowMs)}, and no other instance since.`,
        );
  // A destination in trouble has an entry of its own.
  const listed = new Set(
    destinationAttention(context, via).map(({ about }) => 'name' in about && destinationLabel(about.name)),
  );
  const failing = instances
    .filter(({ state }) => state === 'running')
    .flatMap(({ problems }) => problems.filter(({ current, about }) => current && !listed.has(about)));
  const [worst] = failing;
  return worst
    ? warning(
        `In the service: ${formatSome([...new Set(failing.map(({ about }) => about))], 2)}`,
        worst.message,
      )
    : [];
}
