import type { EditResult } from '../../../shared/contract/governance.ts';
import { entityVia } from '../catalog/entities.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import type { Courier } from '../governance/courier.ts';
import { normalizeChange } from '../governance/edits.ts';
import { publisher } from '../governance/publisher.ts';
import type { SubjectChange } from './definitions.ts';

export type Members = [Connection, ...Connection[]];

/** The connections of one workspace, with the named one first. None need be named if they all share it. */
export function chooseWorkspace({ connections }: Context, cluster: string | undefined): Members {
  const all = connections.select(cluster);
  const alike = new Set(all.map(({ workspace, mode }) => `${workspace} ${mode}`)).size === 1;
  const via = (alike && all[0]) || connections.choose(cluster);
  return [
    via,
    ...connections.list().filter(({ key, workspace }) => key !== via.key && workspace === via.workspace),
  ];
}

/** Commits what `plan` gives, all or none. The topic is read first, since a plan rests on what the team has written. */
export function workspaceEditor(context: Context, courier: Courier) {
  const { apply, deliver } = publisher(context, courier);
  return async (
    { cluster, wait }: { cluster?: string | undefined; wait: boolean },
    plan: (via: Connection) => SubjectChange[],
  ): Promise<EditResult> => {
    const before = chooseWorkspace(context, cluster);
    if (wait || before[0].workspace === null) await deliver([entityVia(before, 'term://any')], true);
    const members = chooseWorkspace(context, cluster);
    // Of two changes to one field, the last counts.
    const edits = new Map(
      plan(members[0]).map(({ subject, ...change }) => [
        `${subject} ${change.field}`,
        { ...change, ...normalizeChange(change), entity: entityVia(members, subject) },
      ]),
    );
    const entities = new Map([...edits.values()].map(({ entity }) => [entity.id, entity]));
    return apply([...entities.values()], [...edits.values()], wait);
  };
}
