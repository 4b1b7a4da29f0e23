import {
  CircleOff,
  FlaskConical,
  PackageOpen,
  Pencil,
  Play,
  Scale,
  ServerCog,
  ShieldCheck,
  Square,
  Trash2,
} from 'lucide-react';
import { useState } from 'react';
import type { PolicyDetail } from '../../shared/contract/policies.ts';
import { useQuery } from '../api/use-query.ts';
import { useRun } from '../api/use-run.ts';
import { ClusterBadges, ClusterLink } from '../clusters/labels.tsx';
import { NoEdits } from '../metadata/absence.tsx';
import { History } from '../metadata/Decisions.tsx';
import { navigate } from '../shell/navigation.ts';
import { ArrayTable } from '../ui/ArrayTable.tsx';
import { Button } from '../ui/Button.tsx';
import { textColumn } from '../ui/columns.tsx';
import { EmptyState, Pending } from '../ui/EmptyState.tsx';
import { Page, Tabs } from '../ui/layout.tsx';
import { Link } from '../ui/Link.tsx';
import { MenuButton } from '../ui/MenuButton.tsx';
import { ApproveDialog } from './ApproveDialog.tsx';
import { EndDialog, type Ending } from './EndDialog.tsx';
import { PolicyStatus, TargetLink } from './labels.tsx';
import { openEditor } from './open-editor.tsx';
import { openPlans } from './PlansDialog.tsx';
import { PolicyLog } from './PolicyLog.tsx';
import { PolicyOverview } from './PolicyOverview.tsx';

type Question = 'approve' | 'service' | Ending;

function Actions({ policy, onAsk }: { policy: PolicyDetail; onAsk: (question: Question) => void }) {
  const { cluster, name, text, approval, offer } = policy;
  const run = useRun<'policies.run'>();
  if (text === null) return null;
  const isBehind = offer && (policy.status === 'edited' || policy.outside > 0);
  const approved = [
    ...(isBehind
      ? [
          {
            label: 'Dry run as if approved anew…',
            icon: FlaskConical,
            run: () => openPlans(policy, 'latest'),
          },
        ]
      : []),
    { label: 'Change the approval…', icon: ShieldCheck, run: () => onAsk('approve') },
    { label: 'Revoke here…', icon: CircleOff, run: () => onAsk('revoke') },
  ];
  return (
    <>
      <MenuButton
        label="Manage"
        groups={[
          [{ label: 'Edit…', icon: Pencil, run: () => openEditor({ cluster, editing: { name, text } }) }],
          ...(approval ? [approved] : []),
          ...(offer
            ? [[{ label: 'Run in the service…', icon: ServerCog, run: () => onAsk('service') }]]
            : []),
          [{ label: 'Remove for the team…', icon: Trash2, run: () => onAsk('remove') }],
        ]}
      />
      <Button
        small
        disabled={!approval && !offer}
        onClick={() => openPlans(policy, approval ? 'approved' : 'latest')}
      >
        Dry run…
      </Button>
      {approval ? (
        <Button
          small
          icon={run.running ? Square : Play}
          onClick={() => (run.running ? run.stop() : void run.start('policies.run', { cluster, name }))}
        >
          {run.running ? 'Stop' : 'Run now'}
        </Button>
      ) : (
        <Button small variant="primary" disabled={!offer} onClick={() => onAsk('approve')}>
          Approve…
        </Button>
      )}
    </>
  );
}

const Owned = ({ policy: { cluster, owned, copies } }: { policy: PolicyDetail }) =>
  owned.length + copies.length === 0 ? (
    <EmptyState icon={PackageOpen} title="It has made nothing from this computer">
      A policy withdraws only what is listed here.
    </EmptyState>
  ) : (
    <ArrayTable
      label="What it made"
      rows={[
        ...owned,
        ...copies.map(({ entity, topic }) => ({
          entity,
          label: `The topic ${topic}, which stays when the policy ends`,
        })),
      ]}
      initialSort={{ by: 'entity', descending: false }}
      columns={[
        textColumn('label', 'What', 'minmax(240px, 2fr)'),
        {
          id: 'entity',
          header: 'For',
          width: 'minmax(160px, 1fr)',
          sortBy: ({ entity }) => entity,
          cell: ({ entity }) => <TargetLink cluster={cluster} id={entity} />,
        },
      ]}
    />
  );

export function PolicyPage({ cluster, name, tab }: { cluster: string; name: string; tab?: string }) {
  const { data: policy, problem } = useQuery('policies.get', { cluster, name });
  const [question, setQuestion] = useState<Question>();
  const close = () => setQuestion(undefined);
  return (
    <Page
      title={name}
      icon={Scale}
      crumbs={
        <>
          <span>
            <ClusterLink name={cluster} />
            <ClusterBadges name={cluster} />
          </span>
          <span>
            <Link to={{ page: 'policies' }}>Policies</Link>
          </span>
        </>
      }
      badges={policy && <PolicyStatus policy={policy} />}
      actions={policy && <Actions policy={policy} onAsk={setQuestion} />}
    >
      {policy ? (
        <Tabs
          open={tab}
          tabs={[
            {
              id: 'overview',
              label: 'Overview',
              content: <PolicyOverview policy={policy} onAsk={setQuestion} />,
            },
            {
              id: 'made',
              label: 'What it made',
              count: policy.made + policy.copies.length,
              content: <Owned policy={policy} />,
            },
            { id: 'log', label: 'Log', content: <PolicyLog cluster={cluster} name={name} /> },
            {
              id: 'history',
              label: 'History',
              content: <History entity={{ id: policy.id, kind: 'policy', name, cluster }} />,
            },
          ]}
        />
      ) : problem?.code === 'not-found' ? (
        <NoEdits cluster={cluster}>
          <EmptyState
            icon={Scale}
            title="The team has no such policy"
            action={
              <Button onClick={() => navigate({ page: 'policies', cluster })}>Open the policies</Button>
            }
          >
            It was removed, or its name is spelt another way.
          </EmptyState>
        </NoEdits>
      ) : (
        <Pending problem={problem} />
      )}
      {policy && question === 'approve' && <ApproveDialog policy={policy} onClose={close} />}
      {policy && question === 'service' && <ApproveDialog forService policy={policy} onClose={close} />}
      {policy && question && question !== 'approve' && question !== 'service' && (
        <EndDialog policy={policy} ending={question} onClose={close} />
      )}
    </Page>
  );
}
