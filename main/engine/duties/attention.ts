import type { Attention } from '../../../shared/contract/diagnosis.ts';
import { formatAge, formatSome } from '../../../shared/format.ts';
import { DAY_MS } from '../../../shared/time.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { listInstances } from './instances.ts';

/** People rely on the service's alerts, so its silence must not pass for calm. */
export function serviceAttention(context: Context, { name: cluster, workspace }: Connection): Attention[] {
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
  const failing = instances
    .filter(({ state }) => state === 'running')
    .flatMap(({ problems }) => problems.filter(({ current }) => current));
  const [worst] = failing;
  return worst
    ? warning(
        `In the service: ${formatSome([...new Set(failing.map(({ about }) => about))], 2)}`,
        worst.message,
      )
    : [];
}
