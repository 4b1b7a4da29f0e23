import { UserMinus } from 'lucide-react';
import type { Team } from '../../shared/contract/apps.ts';
import type { TeamMember } from '../../shared/contract/ranger.ts';
import { MEMBER_PREFIX } from '../../shared/metadata/fields.ts';
import { api } from '../api/client.ts';
import { report } from '../metadata/edit.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { IconButton } from '../ui/Button.tsx';
import { actionsColumn, textColumn } from '../ui/columns.tsx';
import { Card, Section } from '../ui/layout.tsx';
import { Age } from '../ui/values.tsx';

/** Shown once Ranger or a person has named one. */
export function Members({
  team: { cluster, id, name: team },
  members,
}: {
  team: Team;
  members: TeamMember[];
}) {
  if (members.length === 0) return null;
  const remove = async (name: string) =>
    report(
      await api.call('metadata.edit', {
        targets: [{ cluster, entity: id }],
        changes: [{ field: MEMBER_PREFIX + name, value: false }],
      }),
      `${name} is no member of ${team}, whatever Ranger says`,
    );
  const columns: ArrayColumn<TeamMember>[] = [
    textColumn('name', 'Name', 'minmax(160px, 2fr)'),
    {
      id: 'sources',
      header: 'Says who',
      width: 'minmax(160px, 2fr)',
      cell: ({ sources }) => <span className="soft">{sources.join(', ')}</span>,
    },
    { ...textColumn('since', 'First seen', '130px'), cell: ({ since }) => <Age time={since} /> },
    actionsColumn(40, ({ name }) => (
      <IconButton small icon={UserMinus} label={`Remove ${name}`} onClick={() => void remove(name)} />
    )),
  ];
  return (
    <Section title="Members">
      <Card>
        <ArrayTable label="Members" columns={columns} rows={members} maxRows={10} />
      </Card>
    </Section>
  );
}
