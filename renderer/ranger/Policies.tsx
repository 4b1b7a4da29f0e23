import type { RangerPolicy } from '../../shared/contract/ranger.ts';
import { formatCount } from '../../shared/format.ts';
import { Badge, type Tone } from '../ui/Badge.tsx';
import './ranger.css';

const MOST_SHOWN = 100;
const TONES: Record<RangerPolicy['terms'][number]['effect'], Tone> = {
  allow: 'ok',
  deny: 'danger',
  except: 'neutral',
  when: 'warning',
};

const Policy = ({ id, name, kind, zone, overrides, on, terms }: RangerPolicy) => (
  <li>
    <div className="ranger-policy-head">
      <div className="row wrap">
        <strong>{name}</strong>
        <span className="muted">policy {id}</span>
        {kind === 'tag' && <Badge tone="accent">tag</Badge>}
        {overrides && <Badge tone="warning">override</Badge>}
        {zone && <Badge>zone {zone}</Badge>}
      </div>
      <p className="soft">On {on}</p>
    </div>
    <div className="ranger-terms">
      {terms.map(({ effect, text }, at) => (
        <p key={at}>
          <span>
            <Badge tone={TONES[effect]}>{effect}</Badge>
          </span>
          <span>{text}</span>
        </p>
      ))}
      {terms.length === 0 && <p className="muted">It allows and denies nothing on Kafka.</p>}
    </div>
  </li>
);

export const Policies = ({ label, policies }: { label: string; policies: RangerPolicy[] }) => (
  <ul className="card-list ranger-policies" aria-label={label}>
    {policies.slice(0, MOST_SHOWN).map((policy) => (
      <Policy key={policy.id} {...policy} />
    ))}
    {policies.length > MOST_SHOWN && (
      <li className="muted">
        The first {MOST_SHOWN} of {formatCount(policies.length)}.
      </li>
    )}
  </ul>
);
