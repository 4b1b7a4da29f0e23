import type { Entity } from '../../shared/contract/common.ts';
import type { Impact } from '../../shared/contract/topology.ts';
import { plural } from '../../shared/format.ts';
import { describeContact } from '../../shared/wording/topology.ts';
import { useQuery } from '../api/use-query.ts';
import { Badge } from '../ui/Badge.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Pending } from '../ui/EmptyState.tsx';
import { Card } from '../ui/layout.tsx';
import { showToast } from '../ui/Toasts.tsx';

const MOST_NAMED = 30;

/** One that is only possibly reached is marked. */
function namesOf({ affected }: Impact, owner: string | null, most = Infinity): string {
  const own = affected.filter((node) => node.owner === owner);
  const names = own.slice(0, most).map(({ name, possible }) => (possible ? `${name} (possibly)` : name));
  return `${names.join(', ')}${own.length > most ? `, and ${own.length - most} more` : ''}`;
}

const asText = (name: string, impact: Impact) =>
  [
    `Downstream of ${name}:`,
    ...impact.owners.map(
      ({ owner, contact }) =>
        `- ${[owner ?? 'No known owner', describeContact(contact)].filter(Boolean).join(', ')}: ${namesOf(impact, owner)}`,
    ),
  ].join('\n');

export function ImpactDialog({
  entity: { cluster, id, name },
  onClose,
}: {
  entity: Entity;
  onClose: () => void;
}) {
  const { data: impact, problem } = useQuery('topology.impact', { cluster, entity: id });
  return (
    <Dialog
      title={`Downstream of ${name}`}
      description={`${impact ? `${plural(impact.affected.length, 'node')}, by owner. ` : ''}A reader that left no evidence is not here.`}
      submitLabel="Copy as text"
      cancelLabel="Close"
      canSubmit={Boolean(impact?.owners.length)}
      onSubmit={async () => {
        if (impact) window.desktop.copyText(asText(name, impact));
        showToast({ tone: 'ok', title: 'Copied' });
      }}
      onClose={onClose}
    >
      {!impact && <Pending problem={problem} />}
      {impact && impact.owners.length > 0 && (
        <Card>
          <ul className="card-list impact" aria-label="Owners to tell" tabIndex={0}>
            {impact.owners.map(({ owner, contact, possible }) => (
              <li key={owner}>
                <div className="grow">
                  <div className="row">
                    <strong>{owner ?? 'No known owner'}</strong>
                    {possible && <Badge>possibly</Badge>}
                  </div>
                  <p className="muted">{describeContact(contact)}</p>
                  <p className="soft">{namesOf(impact, owner, MOST_NAMED)}</p>
                </div>
              </li>
            ))}
          </ul>
        </Card>
      )}
    </Dialog>
  );
}
