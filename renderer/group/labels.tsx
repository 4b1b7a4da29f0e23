import type { Group, Lag as Figures, Verdict } from '../../shared/contract/catalog.ts';
import { formatTimeLag, LAG_REASONS, VERDICTS, WHY_UNCOUNTED } from '../../shared/wording/lag.ts';
import { Status, type Tone } from '../ui/Badge.tsx';
import { Count, Unknown } from '../ui/values.tsx';
import './group.css';

type Reasons = Partial<Pick<Figures, 'lagUnknown' | 'uncounted'>>;

const whyOf = ({ lagUnknown, uncounted }: Reasons) =>
  lagUnknown ? LAG_REASONS[lagUnknown] : uncounted ? WHY_UNCOUNTED[uncounted] : undefined;

export function Lag(props: Pick<Figures, 'lag' | 'lagAtLeast' | 'lagUnit'> & Reasons) {
  const { lag, lagAtLeast, lagUnit } = props;
  if (lag === null && lagAtLeast === 0) return <Unknown why={whyOf(props)} />;
  const inOffsets = lagUnit === 'offsets';
  return (
    <span className={lag === 0 ? 'muted' : undefined} title={whyOf(props)}>
      {lag === null && <span className="muted">at least </span>}
      <Count
        value={lag ?? lagAtLeast}
        roundFrom={inOffsets && lag === null ? 1e3 : inOffsets || lag === null ? 1e5 : undefined}
      />
      {inOffsets && <span className="lag-unit"> {lag === 1 ? 'offset' : 'offsets'}</span>}
    </span>
  );
}

export function TimeLag(props: Pick<Figures, 'lagMs' | 'lagMsAtLeast'> & Reasons) {
  const isFaint = !props.lagMs && !props.lagMsAtLeast;
  return (
    <span className={isFaint ? 'muted' : undefined} title={props.lagMs === null ? whyOf(props) : undefined}>
      {formatTimeLag(props).replace('at least', '≥')}
    </span>
  );
}

const VERDICT_TONES: Partial<Record<Verdict, Tone>> = {
  'caught-up': 'ok',
  'catching-up': 'accent',
  unknown: 'neutral',
};

export const toneOf = ({ verdict, severity }: Group): Tone =>
  severity === 'critical' ? 'danger' : (VERDICT_TONES[verdict] ?? 'warning');

export const GroupVerdict = ({ group }: { group: Group }) => (
  <Status tone={toneOf(group)} title={group.reason}>
    {VERDICTS[group.verdict]}
  </Status>
);

const STATES = new Map<string, [Tone, string?]>([
  ['Stable', ['ok']],
  ['Empty', ['neutral']],
  ['Unknown', ['neutral']],
  ['Dead', ['danger']],
  ['PreparingRebalance', ['warning', 'Rebalancing']],
  ['CompletingRebalance', ['warning', 'Rebalancing']],
  ['Assigning', ['warning', 'Rebalancing']],
  ['Reconciling', ['warning', 'Rebalancing']],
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
