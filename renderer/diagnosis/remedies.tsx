import { useEffect } from 'react';
import { PRODUCE_QUOTA, type ChangeRecord } from '../../shared/contract/changes.ts';
import type { Diagnosis, Finding } from '../../shared/contract/diagnosis.ts';
import { formatDuration } from '../../shared/format.ts';
import { formatByteRate } from '../../shared/wording/producer.ts';
import { describeQuota } from '../../shared/wording/quota.ts';
import { useQuery } from '../api/use-query.ts';
import { openChange, openUndo } from '../changes/ChangeDialog.tsx';
import { QuotaDialog } from '../changes/quota-dialogs.tsx';
import { navigate } from '../shell/navigation.ts';
import { Button } from '../ui/Button.tsx';
import { openDialog } from '../ui/DialogHost.tsx';
import { Notice } from '../ui/Notice.tsx';

const WATCH_EVERY_MS = 4000;
const WATCH_FOR_MS = 5 * 60_000;
/** A throttled client writes in bursts, so a shorter span says little. */
const MIN_SPAN_MS = 6000;

export interface QuotaChange {
  record: ChangeRecord;
  rateBefore: number | null;
}

/** Its usual rate twice over, or else half of what it writes now. */
function suggestedLimit({
  writer: { usualBytesPerSecond: usual, currentBytesPerSecond: current },
  brokers,
}: Diagnosis): number | null {
  const total = usual && current && usual * 2 < current ? usual * 2 : current && current / 2;
  return total ? 2 ** Math.max(10, Math.round(Math.log2(total / Math.max(1, brokers)))) : null;
}

export function openQuota(diagnosis: Diagnosis, onDone: (change: QuotaChange) => void): void {
  const { writer, quota, brokers } = diagnosis;
  const { cluster, principal, clientId, currentBytesPerSecond: rate, findings } = writer;
  // One that is held back by a rule of its own needs that rule edited, and no closer one beside it.
  const rule =
    findings.some(({ kind }) => kind === 'at-quota') &&
    quota?.rule?.defaults.length === 0 &&
    quota.unless.length === 0
      ? quota.rule
      : undefined;
  const limit = suggestedLimit(diagnosis);
  const intro = (
    <Notice
      title={
        rate === null
          ? 'Its rate is not known.'
          : `It writes ${formatByteRate(rate)} now${brokers > 1 ? `, over ${brokers} brokers` : ''}.`
      }
    >
      {quota && `Its quota: ${describeQuota(quota)}. `}
      {principal === null &&
        (clientId === null
          ? 'Neither its user nor its client id is known, so name them yourself.'
          : 'Its user is not known, and any rule for a user beats one for a client id.')}
    </Notice>
  );
  openDialog((close) => (
    <QuotaDialog
      {...{ cluster, rule, intro }}
      keys={[PRODUCE_QUOTA]}
      initial={{
        user: principal?.replace(/^User:/, ''),
        clientId,
        values: limit ? { [PRODUCE_QUOTA]: limit } : {},
      }}
      onDone={(record) => onDone({ record, rateBefore: rate })}
      onClose={close}
    />
  ));
}

/** The rate by what has arrived since the change, which the two-minute mean would be slow to show. */
export function QuotaWatch({
  change,
  diagnosis,
  survey,
  onChange,
}: {
  change: QuotaChange;
  diagnosis: Diagnosis;
  survey: () => Promise<void>;
  onChange: (change: QuotaChange) => void;
}) {
  const { record, rateBefore } = change;
  const isUndone = useQuery('changes.list', { cluster: record.cluster, limit: 50 }).data?.some(
    ({ id, undoneBy }) => id === record.id && undoneBy,
  );
  useEffect(() => {
    const untilMs = Date.now() + WATCH_FOR_MS;
    let timer: ReturnType<typeof setTimeout> | null = setTimeout(() => void round());
    async function round(): Promise<void> {
      await survey();
      if (timer !== null && Date.now() < untilMs) timer = setTimeout(() => void round(), WATCH_EVERY_MS);
    }
    return () => {
      if (timer !== null) clearTimeout(timer);
      timer = null;
    };
  }, [record.id, survey]);

  const since = diagnosis.arrived.filter(([ms]) => ms > Date.parse(record.time));
  const [[fromMs, fromBytes] = [0, 0], [toMs, toBytes] = [0, 0]] = [since[0], since.at(-1)];
  const rate = toMs - fromMs >= MIN_SPAN_MS ? ((toBytes - fromBytes) * 1000) / (toMs - fromMs) : null;
  if (isUndone && !record.undoes) return null;
  return (
    <Notice
      tone="accent"
      title={`${record.detail}.`}
      action={
        !record.undoes && (
          <Button
            small
            onClick={() => openUndo(record, (undo) => onChange({ record: undo, rateBefore: rate }))}
          >
            Undo…
          </Button>
        )
      }
    >
      {rateBefore !== null && `Before: ${formatByteRate(rateBefore)}. `}
      {rate === null
        ? 'Measuring what arrives now…'
        : `Since: ${formatByteRate(rate)}, over the last ${formatDuration(Math.round((toMs - fromMs) / 1000) * 1000)}.`}
    </Notice>
  );
}

/** What can be done about a finding from here. */
export function Remedy({
  kind,
  diagnosis,
  onQuota,
  survey,
}: {
  kind: Finding['kind'];
  diagnosis: Diagnosis;
  onQuota: (change: QuotaChange) => void;
  survey: () => Promise<void>;
}) {
  const { cluster, topic, producerId } = diagnosis.writer;
  const remedies: Partial<Record<Finding['kind'], [label: string, run: () => void]>> = {
    flooding: ['Throttle…', () => openQuota(diagnosis, onQuota)],
    'at-quota': ['Change the quota…', () => openQuota(diagnosis, onQuota)],
    'hanging-transaction': [
      'Abort…',
      () =>
        openChange(
          'Abort a transaction',
          cluster,
          { kind: 'transaction-abort', topic, producerId: producerId ?? '' },
          () => void survey(),
        ),
    ],
    'under-replicated': ['See the replicas', () => navigate({ page: 'cluster', cluster, tab: 'partitions' })],
  };
  const [label, run] = remedies[kind] ?? [];
  return (
    label && (
      <Button small onClick={run}>
        {label}
      </Button>
    )
  );
}
