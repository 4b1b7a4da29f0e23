import { formatSome } from '../../shared/format.ts';
import { useQuery } from '../api/use-query.ts';
import { ContactText, TeamLink } from '../apps/labels.tsx';
import { Badge } from '../ui/Badge.tsx';
import { Pending } from '../ui/EmptyState.tsx';
import { Card, Section } from '../ui/layout.tsx';

export function Downstream({ cluster, id }: { cluster: string; id: string }) {
  const { data: impact, problem } = useQuery('topology.impact', { cluster, entity: id });
  return (
    <Section
      title="Owners downstream"
      aside={<span className="muted">A reader that left no evidence is not here.</span>}
    >
      {!impact && <Pending problem={problem} />}
      {impact?.owners.length === 0 && <p className="soft">Nothing is known to read this topic.</p>}
      {impact && impact.owners.length > 0 && (
        <Card>
          <ul className="card-list quality-owners">
            {impact.owners.map(({ owner, contact, names, possible }) => (
              <li key={owner}>
                <strong>
                  {owner === null ? 'No known owner' : <TeamLink cluster={cluster} name={owner} />}
                </strong>
                <span className="grow row soft">
                  {formatSome(names, 6)}
                  {possible && (
                    <Badge title="The route runs through an application that may not pass this data on">
                      possibly
                    </Badge>
                  )}
                </span>
                <span className="row wrap quality-contacts">
                  {[contact?.onCall, contact?.chat, contact?.mail].map(
                    (text, index) => text && <ContactText key={index} text={text} />,
                  )}
                </span>
              </li>
            ))}
          </ul>
        </Card>
      )}
    </Section>
  );
}
