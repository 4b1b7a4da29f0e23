import type { Ruling } from '../../shared/contract/sensitivity.ts';
import { Tag } from '../metadata/labels.tsx';
import { Card, Section } from '../ui/layout.tsx';
import { TaskButton } from '../ui/TaskButton.tsx';
import { withdraw } from './decisions.tsx';
import { PlaceLink } from './Trail.tsx';

export function Rulings({ rulings }: { rulings: Ruling[] }) {
  if (rulings.length === 0) return null;
  return (
    <Section title="Clearances and stops">
      <Card>
        <ul className="card-list">
          {rulings.map((ruling) => (
            <li key={`${ruling.entity.cluster} ${ruling.kind} ${ruling.tag} ${ruling.entity.id}`}>
              <span className="grow row wrap">
                <PlaceLink entity={ruling.entity} />
                <span className="soft">{ruling.kind === 'cleared' ? 'is cleared for' : 'stops'}</span>
                <Tag tag={ruling.tag} />
                {ruling.reason && <span className="soft">{ruling.reason}</span>}
              </span>
              <TaskButton small variant="ghost" task={() => withdraw(ruling)}>
                Withdraw
              </TaskButton>
            </li>
          ))}
        </ul>
      </Card>
    </Section>
  );
}
