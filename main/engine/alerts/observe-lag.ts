import type { AlertRule } from '../../../shared/contract/alerts.ts';
import type { Group } from '../../../shared/contract/catalog.ts';
import { formatCount, formatDuration } from '../../../shared/format.ts';
import { formatTimeLag, LAG_REASONS, lagInWords, WHY_UNCOUNTED } from '../../../shared/wording/lag.ts';
import { GROUPS } from '../catalog/groups.ts';
import { inCluster, selectRows } from '../catalog/listing.ts';
import { FEW_OFFSETS } from '../lag/count.ts';
import { fromPart, globOf, type Finding, type Observer } from './observation.ts';

function whyUnknown({ lagUnknown, uncounted }: Group): string {
  if (lagUnknown) return `${LAG_REASONS[lagUnknown]}.`;
  return uncounted
    ? `${WHY_UNCOUNTED[uncounted]}.`
    : 'Its oldest unread record has no timestamp, or one in the future.';
}

/** A lower bound above the limit is a breach. Only a whole figure below it is none. */
function judgeLag(group: Group, { kind, threshold }: AlertRule, at: string): Finding {
  const limit = threshold ?? 0;
  const inTime = kind === 'lag-time';
  const [whole, atLeast] = inTime ? [group.lagMs, group.lagMsAtLeast] : [group.lag, group.lagAtLeast];
  const mayBeMarkers = !inTime && group.uncounted && atLeast <= FEW_OFFSETS;
  if (atLeast > limit && !mayBeMarkers) {
    return {
      state: 'bad',
      at,
      entity: group.id,
      title: `${group.name} is behind`,
      detail: inTime
        ? `Its oldest unread record is ${formatTimeLag(group)} old; the limit is ${formatDuration(limit)}.`
        : `Its lag is ${lagInWords(group)}; the limit is ${formatCount(limit)}.`,
    };
  }
  return whole !== null && whole <= limit
    ? { state: 'good', at }
    : { state: 'unknown', why: whyUnknown(group) };
}

export const observeLag: Observer = (context, connection, rule) =>
  fromPart(context, connection, 'groups', (at) => {
    const where = inCluster(context, connection.name);
    where.add(`e.name GLOB ${where.bind(globOf(rule))}`);
    // An incident on one of the service's duties would add to that very lag.
    const groups = selectRows(context.store, GROUPS, where, { sort: 'name' }).filter(
      ({ name }) => !name.startsWith(`${connection.governanceTopic}-duty-`),
    );
    return { findings: new Map(groups.map((group) => [group.name, judgeLag(group, rule, at)])) };
  });
