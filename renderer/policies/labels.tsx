import type { EntityState, Policy } from '../../shared/contract/policies.ts';
import { parseId } from '../../shared/ids.ts';
import type { Line } from '../../shared/policies/difference.ts';
import { needsOf, STATE_WORDS, statusWords } from '../../shared/policies/wording.ts';
import { printable } from '../../shared/printable.ts';
import { nameInStore } from '../../shared/store-ids.ts';
import { EntityLink } from '../catalog/links.tsx';
import { Status, type Tone } from '../ui/Badge.tsx';
import './policies.css';

const STATE_TONES: Record<EntityState, Tone> = {
  ok: 'ok',
  working: 'accent',
  failed: 'danger',
  pending: 'warning',
  outside: 'warning',
  idle: 'neutral',
};
const SIGNS = { '+': { tone: 'ok', verb: 'Added: ' }, '-': { tone: 'danger', verb: 'Removed: ' }, ' ': null };

export const StateLabel = ({ state }: { state: EntityState }) => (
  <Status tone={STATE_TONES[state]}>{STATE_WORDS[state]}</Status>
);

export function PolicyStatus({ policy }: { policy: Policy }) {
  const [need] = needsOf(policy);
  const isBroken = need ? need.reason === 'failed' : policy.problem !== null;
  const tone = isBroken ? 'danger' : need ? 'warning' : policy.status === 'approved' ? 'ok' : 'neutral';
  return (
    <Status tone={tone} title={need?.text}>
      {statusWords(policy)}
    </Status>
  );
}

export function TargetLink({ cluster, id }: { cluster: string; id: string }) {
  const { kind = 'unknown', name = id } = parseId(id) ?? {};
  return <EntityLink withIcon entity={{ id, kind, cluster, name: nameInStore(id) ?? name }} />;
}

/** Characters that would hide or reorder text are spelt out, since people approve what they read here. */
export const Lines = ({ label, lines }: { label: string; lines: Line[] }) => (
  <ul className="policy-text" aria-label={label} tabIndex={0}>
    {lines.map(({ sign, text }, at) => (
      <li key={at} data-sign={sign} data-tone={SIGNS[sign]?.tone}>
        <span className="visually-hidden">{SIGNS[sign]?.verb}</span>
        {printable(text)}
      </li>
    ))}
  </ul>
);
