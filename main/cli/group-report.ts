// How one consumer group reads in a terminal.
import type { GroupDetail, GroupOffset, LagUnknown, Member } from '../../shared/contract/catalog.ts';
import { formatCount, formatLag, plural } from '../../shared/format.ts';
import {
  formatAgeMs,
  formatCatchUp,
  formatOffsetRate,
  formatTimeLag,
  lagInWords,
  VERDICTS,
  WHY_UNCOUNTED,
} from '../../shared/wording/lag.ts';
import { figure, listOf, NONE, offset, orUnknown, section } from './columns.ts';
import type { Column } from './output.ts';

const WHY_NO_LAG: Record<LagUnknown, string> = {
  'no-commit': 'no commit',
  'no-end-offset': 'no end offset',
  'commit-past-end': 'commit past the end',
  'not-read': 'not read',
};

const MEMBER_COLUMNS: Column<Member>[] = [
  { header: 'CLIENT ID', cell: ({ clientId }) => clientId },
  { header: 'HOST', cell: ({ host }) => host },
  {
    header: 'ASSIGNED',
    cell: ({ assignment }) => listOf(assignment.map(({ topic, partitions }) => `${topic} [${partitions}]`)),
  },
];

const remarksOn = ({ lagUnknown, uncounted, lost, openTransactionAt }: GroupOffset) =>
  [
    lagUnknown && WHY_NO_LAG[lagUnknown],
    uncounted && 'lag in offsets',
    lost > 0 && `${plural(lost, 'offset')} deleted unread`,
    openTransactionAt !== null && `transaction open at ${openTransactionAt}`,
  ]
    .filter(Boolean)
    .join(', ');

const OFFSET_COLUMNS: Column<GroupOffset>[] = [
  { header: 'TOPIC', cell: ({ topic }) => topic },
  figure('PARTITION', ({ partition }) => partition, String),
  { header: 'COMMITTED', cell: ({ committed }) => committed ?? NONE, right: true },
  offset('END', ({ endOffset }) => endOffset),
  figure('LAG', ({ lag }) => lag),
  figure('TIME LAG', ({ lagMs }) => lagMs, formatAgeMs),
  { header: 'CLIENT ID', cell: ({ clientId }) => clientId ?? NONE },
  { header: '', cell: remarksOn },
];

export function groupFacts({ group }: GroupDetail): [string, string][] {
  const { lagUnknown, uncounted, readRate, writeRate } = group;
  const lag = uncounted ? `${lagInWords(group)}. ${WHY_UNCOUNTED[uncounted]}.` : formatLag(group);
  return [
    ['state', group.state],
    ['type', group.type],
    ['members', orUnknown(group.members, formatCount)],
    ['verdict', `${VERDICTS[group.verdict]}. ${group.reason}`],
    ['lag', lag + (lagUnknown ? ` (${WHY_NO_LAG[lagUnknown]})` : '')],
    ['offset lag', orUnknown(group.offsetLag, formatCount)],
    ['time lag', formatTimeLag(group)],
    [
      'pace',
      orUnknown(
        readRate,
        (read) => `reads ${formatOffsetRate(read)}, of ${orUnknown(writeRate, formatOffsetRate)} written`,
      ),
    ],
    ['catches up', formatCatchUp(group)],
  ];
}

export const groupSections = ({ members, offsets }: GroupDetail): string[] => [
  ...section('Members', members, MEMBER_COLUMNS),
  ...section('Offsets', offsets, OFFSET_COLUMNS),
];
