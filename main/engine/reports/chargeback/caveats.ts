import type { PartStatus } from '../../../../shared/contract/discovery.ts';
import type { Caveat } from '../../../../shared/contract/report-model.ts';
import type { ChargedBy, Prices } from '../../../../shared/contract/reports.ts';
import { formatDuration, formatSome, plural } from '../../../../shared/format.ts';
import { formatInstant } from '../../../../shared/wording/report.ts';
import { gap, method } from '../frame.ts';
import { Doubt } from '../usage/advance.ts';
import type { Period, Usage } from '../usage/load.ts';
import { WATCHED_MS } from '../usage/record.ts';
import type { Basis } from './cells.ts';

const PRICE_WORDS = [
  ['storagePerGibMonth', 'storage', 'a GiB for 30 days'],
  ['inPerGib', 'traffic in', 'a GiB'],
  ['outPerGib', 'traffic out', 'a GiB'],
] as const;

const PAYERS: Record<ChargedBy, string> = {
  team: "A topic's owner pays for its storage and for what is written to it. What a group reads goes to the group's owner, or else to its application's.",
  service:
    "A topic's service pays for its storage and for what is written to it. What a group reads goes to the group's service, or else to its application.",
  tag: "A topic's tags share its storage and what is written to it evenly. What a group reads is shared among the tags of the group and its application.",
};

const at = (timeMs: number) => formatInstant(new Date(timeMs).toISOString());

function timeGaps({ metered, firstMs, bridgedMs }: Usage, { fromMs, toMs }: Period, basis: Basis): Caveat[] {
  if (!metered)
    return [
      gap(
        'traffic-unobserved',
        'Traffic is unobserved: it is measured between refreshes, and this laptop has no two in the period. Storage takes the nearest reading for the whole period.',
      ),
      ...(firstMs !== null && firstMs - toMs > WATCHED_MS
        ? [
            gap(
              'before-history',
              `The period ended before this laptop first read the cluster, at ${at(firstMs)}. The topics and sizes are those of that later time, and may not have existed in the period.`,
            ),
          ]
        : []),
    ];
  if (basis.metered === 'none')
    return [
      gap(
        'traffic-unobserved',
        `Traffic is unobserved for all but ${formatDuration(metered.toMs - metered.fromMs)} of the period: it is measured between this laptop's refreshes. Storage takes the nearest reading for the rest.`,
      ),
    ];
  const unobservedMs = toMs - fromMs - (metered.toMs - metered.fromMs);
  return [
    basis.metered === 'part' &&
      gap(
        'time-unobserved',
        `Traffic is unobserved for ${formatDuration(unobservedMs)} of the period: it was measured only from ${at(metered.fromMs)} to ${at(metered.toMs)}. For the rest, storage takes the nearest reading.`,
      ),
    bridgedMs > 0 &&
      gap(
        'time-bridged',
        `For ${formatDuration(bridgedMs)} nothing was watching. Offsets show that time's traffic, which is spread evenly over it; a topic or a reader that came and went is missed.`,
      ),
  ].filter((each) => each !== false);
}

function priceCaveats(prices: Prices, doubtful: string[]): Caveat[] {
  const unset = PRICE_WORDS.flatMap(([key, name]) => (prices[key] === null ? name : []));
  const set = PRICE_WORDS.flatMap(([key, name, unit]) =>
    prices[key] === null
      ? []
      : `${name} ${[prices[key], prices.currency].filter((each) => each !== null).join(' ')} ${unit}`,
  );
  return [
    set.length === 0 && gap('no-prices', 'No prices are set, so this shows usage and no cost.'),
    set.length > 0 &&
      unset.length > 0 &&
      gap('price-missing', `The cost leaves out ${formatSome(unset)}, for want of a price.`),
    doubtful.length > 0 &&
      gap(
        'price-doubtful',
        `The team's ${formatSome(doubtful)} is in conflict or is no valid value. Set it again.`,
      ),
    set.length > 0 &&
      method(
        'prices',
        `Prices: ${set.join('; ')}. Each cost is rounded once for the whole cluster and then shared out, so the rows add up to the total.`,
      ),
  ].filter((each) => each !== false);
}

interface Grounds {
  usage: Usage;
  period: Period;
  basis: Basis;
  by: ChargedBy;
  prices: Prices;
  doubtful: string[];
  parts: PartStatus[];
}

export function chargebackCaveats({ usage, period, basis, by, prices, doubtful, parts }: Grounds): Caveat[] {
  const why = (wanted: string) => parts.find(({ part }) => part === wanted)?.problem?.message ?? '';
  const unsized = new Set(
    usage.uses.flatMap(({ topic, stored, doubts }) =>
      stored === null || doubts & (Doubt.STORAGE_UNKNOWN | Doubt.BYTES_UNKNOWN) ? topic : [],
    ),
  );
  return [
    ...timeGaps(usage, period, basis),
    unsized.size > 0 &&
      gap(
        'sizes-unknown',
        `The size of ${plural(unsized.size, 'topic')} is unknown for some or all of the period, and is in no sum: ${formatSome([...unsized])}. ${why('sizes')}`.trim(),
      ),
    why('offsets') !== '' && gap('offsets-unread', `Some offsets could not be read. ${why('offsets')}`),
    basis.readers !== 'all' &&
      gap('groups-unread', `Traffic out lacks the groups that could not be read. ${why('groups')}`.trim()),
    ...priceCaveats(prices, doubtful),
    method('payers', `${PAYERS[by]} Today's ${by}s count for the whole period.`),
    method(
      'storage',
      "Storage is every replica's size on the brokers' disks, averaged over the period. A remote tier is not included.",
    ),
    method(
      'traffic-in',
      "Traffic in is the growth of each leader's log, as compressed, without replication. Where retention or compaction hides the growth, it is the new offsets times their usual size.",
    ),
    method(
      'traffic-out',
      'Traffic out is estimated from how far commits advance. A reader that commits nothing is not seen, nor is the backlog that a new group read before its first commit was seen. A reset forwards counts as read.',
    ),
    usage.prorated &&
      method(
        'prorated',
        'Usage is kept by UTC day, and later by month. One that the period cuts through counts in proportion.',
      ),
  ].filter((each) => each !== false);
}
