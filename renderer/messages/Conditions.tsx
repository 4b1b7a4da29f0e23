import { formatCount, plural } from '../../shared/format.ts';
import { sumOf } from '../../shared/lists.ts';
import { Button } from '../ui/Button.tsx';
import { Notice, ProblemNotice } from '../ui/Notice.tsx';
import type { TailState } from './tail.ts';

const MAX_NAMED = 8;

function namePartitions(list: { partition: number }[]): string {
  const named = list.slice(0, MAX_NAMED).map(({ partition }) => partition);
  const rest = list.length > MAX_NAMED ? ` and ${formatCount(list.length - MAX_NAMED)} more` : '';
  return `${list.length === 1 ? 'partition' : 'partitions'} ${named.join(', ')}${rest}`;
}

/** Why the rows may not be all there is. */
export function Conditions({ state, onShowAborted }: { state: TailState; onShowAborted?: () => void }) {
  const { status, gaps, gapCount } = state;
  const { unavailable = [], heldBack = [] } = status ?? {};
  const cause = unavailable[0]?.problem;
  const hidden = sumOf(heldBack, ({ offsets }) => offsets);
  return (
    <>
      {cause && (
        <Notice banner tone="warning" title={`Cannot read ${namePartitions(unavailable)}.`}>
          {cause.message} {cause.remedy}
        </Notice>
      )}
      {!cause && status?.waiting && state.activity === 'running' && (
        <ProblemNotice banner tone="warning" problem={status.waiting} />
      )}
      {heldBack.length > 0 && (
        <Notice
          banner
          title={`An open transaction holds back ${namePartitions(heldBack)}.`}
          action={
            onShowAborted && (
              <Button small onClick={onShowAborted}>
                Read past it
              </Button>
            )
          }
        >
          Until it ends, read-committed consumers do not see the last{' '}
          {hidden === 1 ? 'offset' : plural(hidden, 'offset')}.
        </Notice>
      )}
      {gapCount > gaps.length && (
        <Notice
          banner
          tone="warning"
          title={`This read has ${formatCount(gapCount)} gaps. These are the latest.`}
        />
      )}
      {gaps.map((gap, index) => (
        <ProblemNotice key={index} banner tone="warning" problem={gap} />
      ))}
    </>
  );
}
