import { BookOpenCheck } from 'lucide-react';
import { unpublishedIn, type WorkspaceStatus } from '../../shared/contract/governance.ts';
import { TopicLink } from '../catalog/links.tsx';
import { ClusterLink } from '../clusters/labels.tsx';
import { attentionIn, useClusters } from '../clusters/store.ts';
import { navigate } from '../shell/navigation.ts';
import { Loading } from '../ui/EmptyState.tsx';
import { Select } from '../ui/inputs.tsx';
import { Page, Tabs, Toolbar } from '../ui/layout.tsx';
import { Age } from '../ui/values.tsx';
import { ActivityTab, ConflictsTab, SetAsideTab } from './tabs.tsx';
import { WorkspaceAction, WorkspaceNotices } from './WorkspaceNotices.tsx';

/** Calls name a workspace by a connection that belongs to it, which its host need not. */
const memberOf = ({ clusters, cluster }: WorkspaceStatus) => clusters[0] ?? cluster;

function WorkspaceSelect({ workspaces, chosen }: { workspaces: WorkspaceStatus[]; chosen: WorkspaceStatus }) {
  const options = workspaces.map((each) => {
    const attention = attentionIn(each);
    return {
      value: memberOf(each),
      label: `${each.clusters.join(', ')}${attention > 0 ? ` (${attention} to look at)` : ''}`,
    };
  });
  return (
    <Select
      label="Workspace"
      value={memberOf(chosen)}
      options={options}
      onChange={(cluster) => navigate({ page: 'governance', cluster })}
    />
  );
}

export function GovernancePage({ cluster: wanted, tab }: { cluster?: string; tab?: string }) {
  const workspaces = useClusters((state) => state.workspaces);
  const scope = useClusters((state) => state.scope);
  const workspace =
    workspaces.find(({ clusters }) => clusters.includes(wanted ?? scope ?? '')) ?? workspaces[0];
  if (!workspace) return <Loading />;
  const { topic, exists, readAt, conflicts, setAside, decisions } = workspace;
  const cluster = memberOf(workspace);
  const actions = (
    <span className="freshness">
      {readAt && (
        <span>
          Read <Age time={readAt} />
        </span>
      )}
      <WorkspaceAction method="governance.exchange" cluster={cluster}>
        Send and read now
      </WorkspaceAction>
    </span>
  );
  return (
    <Page title="Governance" icon={BookOpenCheck} actions={actions}>
      <Toolbar>
        {workspaces.length > 1 && <WorkspaceSelect workspaces={workspaces} chosen={workspace} />}
        <span className="row tight wrap">
          <span className="muted">Shared through</span>
          {exists ? <TopicLink cluster={workspace.cluster} name={topic} /> : topic}
          <span className="muted">on</span>
          <ClusterLink name={workspace.cluster} />
        </span>
        <span className="grow" />
        <span className="muted truncate">
          {exists === false
            ? 'The first published edit creates the topic'
            : 'The topic’s ACLs decide who may read and edit'}
        </span>
      </Toolbar>
      <WorkspaceNotices workspace={workspace} cluster={cluster} />
      <Tabs
        key={cluster}
        open={tab}
        tabs={[
          {
            id: 'activity',
            label: 'Activity',
            count: decisions || null,
            content: <ActivityTab cluster={cluster} />,
          },
          {
            id: 'conflicts',
            label: 'Conflicts',
            count: conflicts || null,
            content: <ConflictsTab cluster={cluster} />,
          },
          {
            id: 'waiting',
            label: 'Not published',
            count: unpublishedIn(workspace) || null,
            content: <ActivityTab cluster={cluster} unpublished />,
          },
          {
            id: 'set-aside',
            label: 'Set aside',
            count: setAside || null,
            content: <SetAsideTab workspace={workspace} cluster={cluster} />,
          },
        ]}
      />
    </Page>
  );
}
