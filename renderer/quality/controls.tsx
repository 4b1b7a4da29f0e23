import { Play } from 'lucide-react';
import { parseSpan } from '../../shared/wording/alert.ts';
import { describeSpan } from '../../shared/wording/quality.ts';
import { act } from '../api/act.ts';
import { useQuery } from '../api/use-query.ts';
import type { useRun } from '../api/use-run.ts';
import { Button } from '../ui/Button.tsx';
import { Select } from '../ui/inputs.tsx';

const USUAL_SPANS = ['1m', '5m', '15m', '1h'];

/** Without a topic, for all topics. */
export function ScheduleSelect({ cluster, topic }: { cluster: string | undefined; topic?: string }) {
  const { data: schedule } = useQuery('quality.schedule', { cluster, topic });
  if (!schedule) return null;
  const { every, others } = schedule;
  const spans = [...new Set([...USUAL_SPANS, ...(every ? [every] : [])])].sort(
    (a, b) => parseSpan(a) - parseSpan(b),
  );
  const options = [
    {
      value: '',
      label: others.length === 0 ? 'Run on demand' : topic ? 'No schedule of its own' : 'No schedule for all',
    },
    ...spans.map((value) => ({ value, label: `Run every ${describeSpan(value)}` })),
  ];
  const also =
    others.length > 0
      ? `${topic ? 'Runs' : 'Some run'} ${others.join(', and ')}.`
      : every && 'On this computer, while Headwater is open.';
  return (
    <>
      <Select
        label="Schedule on this computer"
        value={every ?? ''}
        options={options}
        onChange={(next) => void act('quality.watch', { cluster, topic, every: next || null })}
      />
      <span className="muted truncate" title={also ?? undefined}>
        {also}
      </span>
    </>
  );
}

export function RunButton({
  run,
  label,
  onStart,
}: {
  run: ReturnType<typeof useRun<'quality.run'>>;
  label: string;
  onStart: () => void;
}) {
  const { done = 0, total = 0 } = run.latest ?? {};
  return (
    <>
      <Button icon={Play} busy={run.running} onClick={onStart}>
        {run.running && total > 1 ? `Checked ${done} of ${total}` : label}
      </Button>
      {run.running && <Button onClick={run.stop}>Stop</Button>}
    </>
  );
}
