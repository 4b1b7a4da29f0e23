import { Check, Inbox as InboxIcon } from 'lucide-react';
import { useState } from 'react';
import { TIE_WORDS } from '../../shared/metadata/app-fields.ts';
import type { InboxItem, Tie } from '../../shared/contract/apps.ts';
import { formatCount } from '../../shared/format.ts';
import { act } from '../api/act.ts';
import { api } from '../api/client.ts';
import { useQuery, type Query } from '../api/use-query.ts';
import { iconOf } from '../catalog/kinds.ts';
import { Absence } from '../clusters/Absence.tsx';
import { ClusterName } from '../clusters/labels.tsx';
import { useHasSeveralClusters } from '../clusters/store.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { EmptyState, Pending, NoMatch } from '../ui/EmptyState.tsx';
import { Filter, Select, Switch } from '../ui/inputs.tsx';
import { Card, Scroll, Toolbar } from '../ui/layout.tsx';
import { Link } from '../ui/Link.tsx';
import { Notice } from '../ui/Notice.tsx';
import { TaskButton } from '../ui/TaskButton.tsx';
import { TextEntry } from '../ui/TextEntry.tsx';
import { reportRegistered } from './RegisterDialog.tsx';

const MOST_SHOWN = 200;

const confirm = async ({ cluster, key }: InboxItem, app: string, tie?: Tie['kind']) =>
  reportRegistered(await api.call('inbox.confirm', { cluster, key, app, tie }));

function AssignDialog({ item, onClose }: { item: InboxItem; onClose: () => void }) {
  const [app, setApp] = useState(item.suggestion?.app ?? '');
  const [tie, setTie] = useState(item.ties[0]);
  const apps = useQuery('apps.list', { cluster: item.cluster }).data ?? [];
  return (
    <Dialog
      title={`Whose is ${item.name}?`}
      description="The whole team sees your answer. A new name registers an application."
      submitLabel="Assign"
      canSubmit={app.trim() !== ''}
      onSubmit={async () => (await confirm(item, app.trim(), tie?.kind)) && onClose()}
      onClose={onClose}
    >
      <TextEntry label="Application" list="known-apps" autoFocus value={app} onChange={setApp} />
      <datalist id="known-apps">
        {apps.map(({ name }) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      {tie && (
        <Select
          label="What it claims"
          value={tie.kind}
          options={item.ties.map(({ kind, name }) => ({
            value: kind,
            label: `By the ${TIE_WORDS[kind]} ${name}`,
          }))}
          onChange={(chosen) => setTie(item.ties.find(({ kind }) => kind === chosen))}
        />
      )}
      {tie?.caution && <Notice tone="warning" title={tie.caution} />}
    </Dialog>
  );
}

function Row({ item, onAssign }: { item: InboxItem; onAssign: () => void }) {
  const { cluster, key, kind, name, topics, ties, suggestion, candidates, nextStep, dismissed } = item;
  const Icon = iconOf(kind);
  const several = useHasSeveralClusters();
  return (
    <li aria-label={name}>
      <Icon className="muted" />
      <div className="grow">
        <div className="row">
          <Link
            to={
              kind === 'group'
                ? { page: 'group', cluster, name }
                : { page: 'topic', cluster, name: topics[0] ?? '', tab: 'producers' }
            }
          >
            <strong className="truncate">{name}</strong>
          </Link>
          <Badge>{kind}</Badge>
          {several && <ClusterName name={cluster} />}
          <span className="muted truncate">
            {topics.length > 0 && `${kind === 'group' ? 'reads' : 'writes'} ${topics.join(', ')}`}
          </span>
        </div>
        <p className="soft">
          {suggestion
            ? `${suggestion.why} ${ties[0]?.caution ?? ''}`
            : `${candidates.length > 0 ? `Perhaps ${candidates.map(({ app }) => app).join(' or ')}. ` : ''}${nextStep ?? ''}`}
        </p>
      </div>
      {suggestion && (
        <TaskButton small icon={Check} task={() => confirm(item, suggestion.app)}>
          {suggestion.isNew ? 'Register as' : 'It is'} {suggestion.app}
        </TaskButton>
      )}
      {ties.length > 0 && (
        <Button small variant={suggestion ? 'ghost' : 'default'} onClick={onAssign}>
          Assign…
        </Button>
      )}
      <TaskButton
        small
        variant="ghost"
        task={() => act('inbox.dismiss', { cluster, key, dismissed: !dismissed })}
      >
        {dismissed ? 'Bring back' : 'Dismiss'}
      </TaskButton>
    </li>
  );
}

export function Inbox({ cluster, data, problem }: Query<InboxItem[]> & { cluster: string | undefined }) {
  const [text, setText] = useState('');
  const [withDismissed, setWithDismissed] = useState(false);
  const [assigning, setAssigning] = useState<InboxItem>();
  if (!data) return <Pending problem={problem} />;
  const items = data.filter(
    ({ dismissed, name, topics }) =>
      (withDismissed || !dismissed) &&
      [name, ...topics].some((each) => each.toLowerCase().includes(text.toLowerCase())),
  );
  return (
    <>
      <Toolbar>
        <Filter label="Filter the inbox" value={text} onChange={setText} />
        <Switch checked={withDismissed} onChange={setWithDismissed}>
          Show dismissed
        </Switch>
        <span className="grow" />
        <span className="muted truncate">Nothing claims these. A suggestion is only a guess.</span>
      </Toolbar>
      {items.length === 0 ? (
        text ? (
          <NoMatch noun="group or producer" onClear={() => setText('')} />
        ) : (
          <Absence cluster={cluster} part="groups">
            <EmptyState icon={InboxIcon} title="Nothing waits">
              Every visible group, and every producer surveyed so far, is claimed or dismissed.
            </EmptyState>
          </Absence>
        )
      ) : (
        <Scroll>
          <Card>
            <ul className="card-list" aria-label="Inbox">
              {items.slice(0, MOST_SHOWN).map((item) => (
                <Row key={`${item.cluster} ${item.key}`} item={item} onAssign={() => setAssigning(item)} />
              ))}
            </ul>
          </Card>
          {items.length > MOST_SHOWN && (
            <p className="muted">
              The first {MOST_SHOWN} of {formatCount(items.length)}. Filter to find the rest.
            </p>
          )}
        </Scroll>
      )}
      {assigning && <AssignDialog item={assigning} onClose={() => setAssigning(undefined)} />}
    </>
  );
}
