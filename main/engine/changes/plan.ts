import { hash } from 'node:crypto';
import type { Change, ChangeRecord, Plan, Step } from '../../../shared/contract/changes.ts';
import { HIDDEN } from '../../../shared/contract/connect.ts';
import { subjectOf } from '../audit/subject.ts';
import type { Context } from '../context.ts';
import type { Draft, Planner, Scene } from './draft.ts';
import { planAcls, planBlock } from './kinds/acls.ts';
import {
  planConnectorConfig,
  planConnectorCreate,
  planConnectorDelete,
  planConnectorState,
} from './kinds/connectors.ts';
import { planFlinkStop, planFlinkSubmit } from './kinds/flink.ts';
import { planGrants } from './kinds/grants.ts';
import { planGroupDelete, planOffsetsReset, planOffsetsRestore } from './kinds/groups.ts';
import { planQuotaDelete, planQuotaSet } from './kinds/quotas.ts';
import { planRecordsDelete } from './kinds/records.ts';
import { planLeadersElect, planTransactionAbort } from './kinds/remedies.ts';
import { planTopicConfig } from './kinds/topic-config.ts';
import { planTopicCreate, planTopicDelete, planTopicPartitions } from './kinds/topics.ts';

const PLANNERS: { [Kind in Change['kind']]: Planner<Kind> } = {
  'topic-create': planTopicCreate,
  'topic-delete': planTopicDelete,
  'topic-partitions': planTopicPartitions,
  'topic-config': planTopicConfig,
  'records-delete': planRecordsDelete,
  'leaders-elect': planLeadersElect,
  'transaction-abort': planTransactionAbort,
  'offsets-reset': planOffsetsReset,
  'offsets-restore': planOffsetsRestore,
  'group-delete': planGroupDelete,
  'quota-set': planQuotaSet,
  'quota-delete': planQuotaDelete,
  acls: planAcls,
  block: planBlock,
  grants: planGrants,
  'connector-state': planConnectorState,
  'connector-create': planConnectorCreate,
  'connector-config': planConnectorConfig,
  'connector-delete': planConnectorDelete,
  'flink-submit': planFlinkSubmit,
  'flink-stop': planFlinkStop,
};

export interface Planned {
  scene: Scene;
  kind: Change['kind'];
  draft: Draft;
  undoes: string | null;
  /** Called just before the write, which it may refuse. What it returns is told how the change ended. */
  witness?: (id: string) => (ending: Pick<ChangeRecord, 'outcome' | 'problem' | 'steps'>) => void;
}

export async function planChange(
  context: Context,
  cluster: string | undefined,
  change: Change,
): Promise<Planned> {
  const { connections } = context;
  const chosen = connections.choose(cluster);
  // This also refuses an address that has come to lead to another cluster.
  await connections.client(chosen).metadata([]);
  const connection = subjectOf(context, chosen.name);
  const scene = {
    context,
    connection,
    client: () => connections.client(connections.byKey(connection.key) ?? connection),
  };
  const draft = await (PLANNERS[change.kind] as Planner<Change['kind']>)(scene, change);
  return { scene, kind: change.kind, draft, undoes: null };
}

/** The steps as they may be shown and stored. */
export function publicSteps({ steps, secret }: Draft): Step[] {
  const hide = (value: string | null) => (value === null ? null : HIDDEN);
  return steps.map((step) =>
    secret?.has(step.what)
      ? {
          ...step,
          before: hide(step.before),
          after: hide(step.after),
          beforeText: hide(step.before),
          afterText: hide(step.after),
        }
      : step,
  );
}

export function toPlan(id: string, { scene: { connection }, kind, draft }: Planned): Plan {
  const steps = publicSteps(draft);
  const gist = [
    connection.clusterId,
    draft.title,
    steps.map(({ what, before, after }) => [what, before, after]),
  ];
  const isEmpty = steps.length === 0;
  return {
    id,
    fingerprint: hash('sha256', JSON.stringify(gist)).slice(0, 12),
    cluster: connection.name,
    kind,
    title: draft.title,
    steps,
    affected: isEmpty ? [] : draft.affected,
    warnings: draft.warnings,
    confirm: isEmpty ? null : (draft.confirm ?? null),
    noUndo: typeof draft.undo === 'string' ? draft.undo : null,
  };
}
