import { Tags } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PolicyDetail, PolicyEntity } from '../../shared/contract/policies.ts';
import { plural } from '../../shared/format.ts';
import { textDifference } from '../../shared/policies/difference.ts';
import { needsOf, runnerName, serviceTrouble, type Need } from '../../shared/policies/wording.ts';
import { PseudonymKey } from '../copies/PseudonymKey.tsx';
import { PolicyInService } from '../duties/PolicyInService.tsx';
import { openTab } from '../shell/navigation.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { textColumn } from '../ui/columns.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { Card, Properties, Property, Scroll, Section } from '../ui/layout.tsx';
import { Notice, ProblemNotice } from '../ui/Notice.tsx';
import { SidePanel } from '../ui/SidePanel.tsx';
import { Age } from '../ui/values.tsx';
import { Lines, StateLabel, TargetLink } from './labels.tsx';
import { openPlans } from './PlansDialog.tsx';

interface Props {
  policy: PolicyDetail;
  onAsk: (what: 'approve' | 'abandon') => void;
}

/** A table cuts a long detail short, so a few entities are listed in full. */
const MOST_IN_FULL = 12;
const MOST_CAUSES = 3;

function Notices({ policy, onAsk }: Props) {
  const { status, problem, conflict, offer, entities } = policy;
  const button = (label: string, run: () => void) => (
    <Button small onClick={run}>
      {label}
    </Button>
  );
  const review = offer && button('Review…', () => onAsk('approve'));
  const actions: Record<Need['reason'], ReactNode> = {
    failed: null,
    pending: button('Review the changes…', () => openPlans(policy, 'approved')),
    edited: review,
    outside: review,
    leftovers: (
      <span className="row tight">
        {button('Withdraw…', () => openPlans(policy, 'withdraw'))}
        {button('Keep…', () => onAsk('abandon'))}
      </span>
    ),
  };
  const causes = new Set(entities.flatMap(({ state, detail }) => (state === 'failed' ? (detail ?? []) : [])));
  return (
    <>
      {problem && <ProblemNotice problem={problem} />}
      {[...causes].slice(0, entities.length > MOST_IN_FULL ? MOST_CAUSES : 0).map((cause) => (
        <Notice key={cause} tone="danger" title={cause} />
      ))}
      {needsOf(policy).map(
        ({ reason, text }) =>
          reason !== 'failed' && <Notice key={reason} tone="warning" title={text} action={actions[reason]} />,
      )}
      {status === 'unapproved' && offer && (
        <Notice title="It does nothing on this computer.">
          Anyone on the team can write a policy, so read it before you approve it.
        </Notice>
      )}
      {status === 'removed' && (
        <Notice title="It was removed.">Undo that under History to bring it back.</Notice>
      )}
      {conflict && (
        <Notice
          tone="warning"
          title="Two edits of its text disagree."
          action={button('See them', () => openTab('history'))}
        >
          The later one is shown. Saving it settles that.
        </Notice>
      )}
    </>
  );
}

function Entities({ policy: { cluster, entities } }: Pick<Props, 'policy'>) {
  const nameOf = ({ id, tagged }: PolicyEntity) => (
    <span className="row">
      <TargetLink cluster={cluster} id={id} />
      {!tagged && <Badge>left over</Badge>}
    </span>
  );
  if (entities.length <= MOST_IN_FULL)
    return (
      <ul className="card-list policy-entities" aria-label="Entities">
        {entities.map((entity) => (
          <li key={entity.id}>
            {nameOf(entity)}
            <StateLabel state={entity.state} />
            <span className="soft">{entity.detail}</span>
          </li>
        ))}
      </ul>
    );
  const columns: ArrayColumn<PolicyEntity>[] = [
    { id: 'name', header: 'Name', width: 'minmax(170px, 1.2fr)', sortBy: ({ name }) => name, cell: nameOf },
    {
      id: 'state',
      header: 'State',
      width: '145px',
      sortBy: ({ state }) => state,
      cell: ({ state }) => <StateLabel state={state} />,
    },
    textColumn('detail', 'Detail', 'minmax(160px, 1.6fr)'),
  ];
  return <ArrayTable label="Entities" maxRows={MOST_IN_FULL} rows={entities} columns={columns} />;
}

const Whereabouts = ({ policy: { runners, approval, automatic, service } }: Pick<Props, 'policy'>) => (
  <SidePanel label="Where it runs">
    <Section title="Runs on">
      {service && (
        <div>
          <div className="row wrap">
            <strong>The service</strong>
            {serviceTrouble(service) && <Badge tone="warning">{serviceTrouble(service)}</Badge>}
          </div>
          <p className="muted">
            {service.lastRun ? (
              <>
                Says that it ran <Age time={service.lastRun} />
              </>
            ) : (
              'Has not run yet'
            )}
          </p>
        </div>
      )}
      {runners.length === 0 && !service && (
        <p className="soft">Nowhere. No computer is known to have approved it.</p>
      )}
      {runners.map((runner, at) => (
        <div key={at}>
          <div className="row wrap">
            <strong className="truncate">{runnerName(runner)}</strong>
            {!runner.current && <Badge tone="warning">earlier text</Badge>}
          </div>
          <p className="muted">
            {runner.lastRun ? (
              <>
                {runner.here ? 'Last ran' : 'Says that it ran'} <Age time={runner.lastRun} />
              </>
            ) : (
              'Has not run yet'
            )}
          </p>
        </div>
      ))}
    </Section>
    {approval && (
      <Section title="Approval here">
        <Properties>
          <Property label="Given">
            <Age time={approval.time} />
          </Property>
          <Property label="Scope">
            {[plural(approval.scope.entities.length, 'entity', 'entities'), ...approval.scope.patterns].join(
              ', ',
            )}
          </Property>
          <Property label="Changes">{automatic ? 'Apply by themselves' : 'Wait for you'}</Property>
        </Properties>
      </Section>
    )}
  </SidePanel>
);

export function PolicyOverview({ policy, onAsk }: Props) {
  const { sentence, description, entities, tag, text, action, status, service } = policy;
  return (
    <div className="split">
      <Scroll>
        <div className="stack">
          {sentence && (
            <div>
              <p className="policy-sentence">{sentence}</p>
              {description && <p className="soft">{description}</p>}
            </div>
          )}
          <Notices policy={policy} onAsk={onAsk} />
          {action === 'pseudonymise' && status !== 'removed' && <PseudonymKey />}
        </div>
        {service && <PolicyInService cluster={policy.cluster} word={service} />}
        {tag !== null && (text !== null || entities.length > 0) && (
          <Section title={service ? 'On this computer' : 'Applies to'}>
            <Card>
              {entities.length > 0 ? (
                <Entities policy={policy} />
              ) : (
                <EmptyState icon={Tags} title={`Nothing that it applies to has the tag ${tag}`} />
              )}
            </Card>
          </Section>
        )}
        {text !== null && (
          <Section title={status === 'edited' ? 'Text, against the approved one' : 'Text'}>
            <Lines label="Text" lines={textDifference(policy)} />
          </Section>
        )}
      </Scroll>
      <Whereabouts policy={policy} />
    </div>
  );
}
