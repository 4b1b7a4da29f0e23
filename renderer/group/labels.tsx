import type { Group, Lag as LagFigures, LagUnknown } from '../../shared/contract/catalog.ts';
import { Status, type Tone } from '../ui/Badge.tsx';
import { Count, Unknown } from '../ui/values.tsx';

export const LAG_REASONS: Record<LagUnknown, string> = {
  'no-commit': 'No offset is committed',
  'no-end-offset': 'An end offset could not be read',
  'commit-past-end': 'A commit is past the end of the log',
  'not-read': 'The commits could not be read',
};

export function Lag({ lag, lagAtLeast, lagUnknown }: LagFigures) {
  const why = lagUnknown ? LAG_REASONS[lagUnknown] : undefined;
  if (lag !== null)
    return (
      <span className={lag === 0 ? 'muted' : undefined}>
        <Count value={lag} />
      </span>
    );
  if (lagAtLeast === 0) return <Unknown why={why} />;
  return (
    <span title={why}>
      <span className="muted">at least</span> <Count value={lagAtLeast} roundFrom={1e5} />
    </span>
  );
}

const STATES = new Map<string, [Tone, string?]>([
  ['Stable', ['ok']],
  ['Empty', ['neutral']],
  ['Unknown', ['neutral']],
  ['Dead', ['danger']],
  ['PreparingRebalance', ['warning', 'Rebalancing']],
  ['CompletingRebalance', ['warning', 'Rebalancing']],
]);

export function GroupState({ state }: Pick<Group, 'state'>) {
  const [tone, label = state] = STATES.get(state) ?? ['warning'];
  return (
    <Status tone={tone} title={state}>
      {label}
    </Status>
  );
}

export const protocolOf = ({ type }: Group): string => (type === 'consumer' ? 'KIP-848' : type);
