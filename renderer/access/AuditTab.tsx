import { CircleCheck } from 'lucide-react';
import { useState } from 'react';
import { FINDING_KINDS, type AccessFinding } from '../../shared/contract/access.ts';
import { formatCount } from '../../shared/format.ts';
import { api } from '../api/client.ts';
import { useQuery } from '../api/use-query.ts';
import { AppLink, TeamLink } from '../apps/labels.tsx';
import { PrincipalLink, TopicLink } from '../catalog/links.tsx';
import { openChange } from '../changes/ChangeDialog.tsx';
import { SeverityIcon } from '../diagnosis/labels.tsx';
import { report } from '../metadata/edit.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { openDialog } from '../ui/DialogHost.tsx';
import { EmptyState, Pending, NoMatch } from '../ui/EmptyState.tsx';
import { Filter, Select, Switch } from '../ui/inputs.tsx';
import { Card, Scroll, Section, Toolbar } from '../ui/layout.tsx';
import { TaskButton } from '../ui/TaskButton.tsx';
import { TextEntry } from '../ui/TextEntry.tsx';
import { Age } from '../ui/values.tsx';

const MOST_SHOWN = 200;

const KIND_LABELS: Record<AccessFinding['kind'], string> = {
  missing: 'Missing rights',
  unused: 'Unused grants',
  wildcard: 'Wildcards',
  gone: 'Topics that are gone',
  undeclared: 'Undeclared access',
  sensitive: 'Sensitive topics',
};

const decide = async ({ cluster, id }: AccessFinding, reason: string | null) =>
  report(
    await api.call('access.accept', { cluster, finding: id, reason }),
    reason === null ? 'The finding is open again' : 'Accepted the finding',
  );

function AcceptDialog({ finding, onClose }: { finding: AccessFinding; onClose: () => void }) {
  const [reason, setReason] = useState('');
  return (
    <Dialog
      title={`Accept: ${finding.title}`}
      description="The whole team sees your name and the reason. It opens again if the grants change."
      submitLabel="Accept"
      canSubmit={reason.trim() !== ''}
      onSubmit={async () => (await decide(finding, reason)) && onClose()}
      onClose={onClose}
    >
      <TextEntry label="Reason" autoFocus value={reason} onChange={setReason} />
    </Dialog>
  );
}

function Row({ finding, isWanted }: { finding: AccessFinding; isWanted: boolean }) {
  const { cluster, severity, title, text, owner, app, principal, topic, fix, accepted } = finding;
  const { create, remove, advice } = fix;
  return (
    <li aria-current={isWanted || undefined}>
      <SeverityIcon severity={severity} />
      <div className="grow">
        <strong>{title}</strong>
        <p className="soft">{text}</p>
        <p>
          {accepted ? (
            <>
              Accepted by {accepted.by}, <Age time={accepted.time} />: {accepted.reason}
            </>
          ) : (
            advice
          )}
        </p>
        <p className="row wrap muted">
          <span>Owner: {owner === null ? 'unknown' : <TeamLink cluster={cluster} name={owner} />}</span>
          {app && (
            <span>
              · <AppLink cluster={cluster} name={app} />
            </span>
          )}
          {principal && (
            <span>
              · <PrincipalLink cluster={cluster} name={principal} />
            </span>
          )}
          {topic && (
            <span>
              · <TopicLink cluster={cluster} name={topic} />
            </span>
          )}
        </p>
      </div>
      {!accepted && create.length + remove.length > 0 && (
        <Button small onClick={() => openChange(title, cluster, { kind: 'acls', create, remove })}>
          Fix…
        </Button>
      )}
      {accepted ? (
        <TaskButton small variant="ghost" task={() => decide(finding, null)}>
          Reopen
        </TaskButton>
      ) : (
        <Button
          small
          variant="ghost"
          onClick={() => openDialog((close) => <AcceptDialog finding={finding} onClose={close} />)}
        >
          Accept…
        </Button>
      )}
    </li>
  );
}

/** The `wanted` finding comes first. */
export function AuditTab({ cluster, wanted }: { cluster: string; wanted: string | undefined }) {
  const { data, problem } = useQuery('access.audit', { cluster });
  const [filter, setFilter] = useState('');
  const [kind, setKind] = useState('');
  const [showsAccepted, setShowsAccepted] = useState(false);
  if (!data) return <Pending problem={problem} />;
  const { open = [], accepted = [] } = Object.groupBy(data.findings, (each) =>
    each.accepted ? 'accepted' : 'open',
  );
  const all = showsAccepted ? accepted : open;
  const shown = all
    .filter(
      (each) =>
        (kind || each.kind) === each.kind &&
        `${each.title} ${each.text} ${each.owner ?? ''}`.toLowerCase().includes(filter.trim().toLowerCase()),
    )
    .sort((a, b) => Number(b.id === wanted) - Number(a.id === wanted));
  const kinds = FINDING_KINDS.map((value) => ({
    value,
    label: `${KIND_LABELS[value]} (${all.filter((each) => each.kind === value).length})`,
  }));
  return (
    <>
      <Toolbar>
        <Filter label="Filter the findings" value={filter} onChange={setFilter} />
        <Select
          label="Kind"
          value={kind}
          onChange={setKind}
          options={[{ value: '', label: `All kinds (${all.length})` }, ...kinds]}
        />
        <span className="grow" />
        <Switch checked={showsAccepted} onChange={setShowsAccepted}>
          Accepted ({accepted.length})
        </Switch>
      </Toolbar>
      <Scroll>
        <Card>
          {shown.length > 0 ? (
            <ul className="card-list access-findings" aria-label="Findings">
              {shown.slice(0, MOST_SHOWN).map((finding) => (
                <Row key={finding.id} finding={finding} isWanted={finding.id === wanted} />
              ))}
            </ul>
          ) : all.length > 0 ? (
            <NoMatch
              noun="finding"
              onClear={() => {
                setFilter('');
                setKind('');
              }}
            />
          ) : (
            <EmptyState
              icon={CircleCheck}
              title={showsAccepted ? 'No finding has been accepted' : 'No finding is open'}
            />
          )}
        </Card>
        {shown.length > MOST_SHOWN && (
          <p className="muted">
            The worst {MOST_SHOWN} of {formatCount(shown.length)}. Filter to see the others.
          </p>
        )}
        <Section
          title="What this does not cover"
          aside={
            data.watchedSince && (
              <span className="muted">
                Watching began <Age time={data.watchedSince} />
              </span>
            )
          }
        >
          {data.limits.map((limit) => (
            <p key={limit} className="soft">
              {limit}
            </p>
          ))}
        </Section>
      </Scroll>
    </>
  );
}
