import { AppWindow, Pencil } from 'lucide-react';
import { useState } from 'react';
import type { Team } from '../../shared/contract/apps.ts';
import { formatCount } from '../../shared/format.ts';
import type { Problem } from '../../shared/problem.ts';
import { api } from '../api/client.ts';
import { useQuery } from '../api/use-query.ts';
import { filterTerm, openList } from '../catalog/list-store.ts';
import { EntityFrame } from '../entity/EntityFrame.tsx';
import { NoEdits } from '../metadata/absence.tsx';
import { report } from '../metadata/edit.ts';
import { navigate, routeOf } from '../shell/navigation.ts';
import { ArrayTable } from '../ui/ArrayTable.tsx';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { EmptyState, Pending } from '../ui/EmptyState.tsx';
import { Card, Properties, Property, Scroll, Section, Stat, Stats } from '../ui/layout.tsx';
import { ProblemNotice } from '../ui/Notice.tsx';
import { TextEntry } from '../ui/TextEntry.tsx';
import { None } from '../ui/values.tsx';
import { APP_COLUMNS } from './AppsPage.tsx';
import { CONTACTS, ContactText } from './labels.tsx';
import { Members } from './Members.tsx';

function ContactDialog({
  team: { cluster, name, chat, mail, onCall },
  onClose,
}: {
  team: Team;
  onClose: () => void;
}) {
  const [contact, setContact] = useState({ chat, mail, onCall });
  const [problem, setProblem] = useState<Problem>();
  async function submit(): Promise<void> {
    const reply = await api.call('teams.set', { cluster, name, ...contact });
    if (!reply.ok) return setProblem(reply.problem);
    report(reply, `Contacts of ${name} set`);
    onClose();
  }
  return (
    <Dialog
      title={`Contacts of ${name}`}
      description="Shown beside all that the team owns, to everyone."
      submitLabel="Save"
      onSubmit={submit}
      onClose={onClose}
    >
      {CONTACTS.map(({ field, label, example }) => (
        <TextEntry
          key={field}
          label={label}
          placeholder={example}
          value={contact[field] ?? ''}
          onChange={(text) => setContact({ ...contact, [field]: text || null })}
        />
      ))}
      {problem && <ProblemNotice problem={problem} />}
    </Dialog>
  );
}

function TeamOverview({ team }: { team: Team }) {
  const { cluster, name } = team;
  const [editing, setEditing] = useState(false);
  const { data: apps, problem } = useQuery('apps.list', { cluster, owner: name });
  const members = useQuery('teams.members', { cluster, name }).data ?? [];
  const listed = (list: 'topics' | 'groups') => (
    <button type="button" className="link" onClick={() => openList(list, filterTerm('owner', name), cluster)}>
      {formatCount(team[list])}
    </button>
  );
  const overview = (
    <Scroll>
      <Stats>
        <Stat label="Applications">{formatCount(team.apps)}</Stat>
        <Stat label="Topics">{listed('topics')}</Stat>
        <Stat label="Groups">{listed('groups')}</Stat>
      </Stats>
      <Section
        title="Contacts"
        aside={
          <Button small icon={Pencil} onClick={() => setEditing(true)}>
            Edit contacts…
          </Button>
        }
      >
        <Card>
          <div className="card-body">
            <Properties>
              {CONTACTS.map(({ field, label }) => (
                <Property key={field} label={label}>
                  {team[field] ? <ContactText text={team[field]} /> : <None />}
                </Property>
              ))}
            </Properties>
          </div>
        </Card>
      </Section>
      <Members team={team} members={members} />
      <Section title="Applications">
        <Card>
          {!apps ? (
            <Pending problem={problem} />
          ) : apps.length === 0 ? (
            <EmptyState icon={AppWindow} title="It owns no application" />
          ) : (
            <ArrayTable
              label="Applications"
              columns={APP_COLUMNS.filter(({ id }) => id !== 'owner')}
              rows={apps}
              maxRows={16}
              onOpen={(app) => navigate(routeOf(app))}
            />
          )}
        </Card>
      </Section>
      {editing && <ContactDialog team={team} onClose={() => setEditing(false)} />}
    </Scroll>
  );
  const isBare =
    team.apps + team.topics + team.groups + members.length === 0 &&
    CONTACTS.every(({ field }) => !team[field]);
  return isBare ? <NoEdits cluster={cluster}>{overview}</NoEdits> : overview;
}

export function TeamPage({ cluster, name, tab }: { cluster: string; name: string; tab?: string }) {
  const team = useQuery('teams.get', { cluster, name });
  const entity = useQuery('entities.get', team.data ? { cluster, entity: team.data.id } : null);
  return (
    <EntityFrame
      {...{ cluster, name, tab }}
      kind="team"
      entity={entity.data}
      problem={team.problem ?? entity.problem}
      tabs={() => [
        { id: 'overview', label: 'Overview', content: team.data && <TeamOverview team={team.data} /> },
      ]}
    />
  );
}
