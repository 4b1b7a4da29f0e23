import type { Scope } from '../../../shared/contract/policies.ts';
import type { Problem } from '../../../shared/problem.ts';
import type { Subject } from '../audit/subject.ts';
import type { Context } from '../context.ts';
import { fromJson, toJson, type Store } from '../store/store.ts';

export interface Pending {
  title: string;
  fingerprint: string;
  entities: string[];
}

export interface Approval {
  id: number;
  name: string;
  /** False once revoked, or if it was given through another connection to the cluster. */
  active: boolean;
  text: string;
  scope: Scope;
  automatic: boolean;
  time: string;
  lastRun: string | null;
  problem: Problem | null;
  pending: Pending[];
}

type Row = Pick<Approval, 'id' | 'name' | 'text' | 'time' | 'lastRun'> & {
  connection: number | null;
  automatic: number;
  scope: string;
  pending: string;
  problem: string | null;
};

/** By name. An approval holds for one cluster and one workspace, so it ends if the connection comes to lead elsewhere. */
export const approvalsOf = (store: Store, { key, workspace, clusterId }: Subject): Map<string, Approval> =>
  new Map(
    store
      .all<Row>(
        `SELECT id, policy AS name, connection, text, scope, automatic, approved_at AS time, last_run AS lastRun,
           problem, pending FROM policy_approvals WHERE workspace = @workspace AND cluster_id = @clusterId`,
        { workspace, clusterId },
      )
      .map(({ connection, ...row }) => [
        row.name,
        {
          ...row,
          active: connection === key,
          automatic: row.automatic === 1,
          scope: JSON.parse(row.scope) as Scope,
          pending: JSON.parse(row.pending) as Pending[],
          problem: fromJson<Problem>(row.problem),
        },
      ]),
  );

export function saveApproval(
  { store, now }: Context,
  { key, workspace, clusterId }: Subject,
  { name, text, scope, automatic }: Pick<Approval, 'name' | 'text' | 'scope' | 'automatic'>,
): void {
  store.run(
    `INSERT INTO policy_approvals (workspace, cluster_id, policy, connection, text, scope, automatic, approved_at)
     VALUES (@workspace, @clusterId, @name, @key, @text, @scope, @automatic, @time)
     ON CONFLICT DO UPDATE SET connection = @key, text = @text, scope = @scope, automatic = @automatic,
       approved_at = @time, problem = NULL, pending = '[]'`,
    {
      key,
      workspace,
      clusterId,
      name,
      text,
      scope: JSON.stringify(scope),
      automatic: Number(automatic),
      time: now(),
    },
  );
}

export function endApproval(store: Store, id: number): void {
  store.run("UPDATE policy_approvals SET connection = NULL, problem = NULL, pending = '[]' WHERE id = @id", {
    id,
  });
}

export function setPending(store: Store, id: number, pending: Pending[]): void {
  store.run('UPDATE policy_approvals SET pending = @pending WHERE id = @id', {
    id,
    pending: JSON.stringify(pending),
  });
}

export function setProblem(store: Store, id: number, problem: Problem | null): void {
  store.run('UPDATE policy_approvals SET problem = @problem WHERE id = @id', {
    id,
    problem: toJson(problem),
  });
}
