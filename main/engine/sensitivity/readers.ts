// Who reads a dataset, and whom an ACL or a grant lets.
import type { Grade } from '../../../shared/contract/lineage.ts';
import { kafkaId, parseId } from '../../../shared/ids.ts';
import { toProblem, type Problem } from '../../../shared/problem.ts';
import { topicNamed } from '../access/authorize.ts';
import { loadAuthorizer } from '../access/authorizer.ts';
import { claimIndex, soleApp } from '../apps/claims.ts';
import type { Connection } from '../clusters/connections.ts';
import { isCurrent } from '../lineage/landscape.ts';
import { isTopic } from './places.ts';
import { perScene, type Scene } from './scene.ts';
import type { Reading } from './store-facts.ts';

export type Acls = (ReturnType<typeof loadAuthorizer> & { problem: null }) | { problem: Problem };

export const aclsOf = perScene(({ context, reading }) => {
  const known = new Map<number, Acls>();
  return (connection: Connection): Acls => {
    let acls = known.get(connection.key);
    try {
      acls ??= { ...reading.include(() => loadAuthorizer(context, connection)), problem: null };
    } catch (error) {
      acls = { problem: toProblem(error) };
    }
    known.set(connection.key, acls);
    return acls;
  };
});

/** The principals that may read a topic. Null if the ACLs are not known, or there is no authorizer. */
export const principalsOn = perScene((scene) => {
  // Most topics are covered by the same few patterns.
  const byPatterns = new Map<string, string[]>();
  return (topic: string): string[] | null => {
    const connection = isTopic(topic) ? scene.connectionOf(topic) : undefined;
    const acls = connection && aclsOf(scene)(connection);
    if (!acls || acls.problem) return null;
    const right = { ...topicNamed(parseId(topic)?.name ?? ''), operation: 'READ' };
    const key = `${connection.key} ${acls.authorizer.coverKey(right)}`;
    const principals =
      byPatterns.get(key) ??
      acls.authorizer.principalsOn(right).filter((each) => acls.authorizer.may(each, right));
    byPatterns.set(key, principals);
    return principals;
  };
});

const isUse = (grade: Grade) => grade !== 'permitted';

export const readingsOf = perScene((scene: Scene) => {
  const { uses, apps } = scene.landscape;
  const reads = Map.groupBy(
    uses.filter((edge) => edge.relation === 'reads' && isCurrent(edge) && isUse(edge.grade)),
    ({ from }) => from,
  );
  const claimants = claimIndex([...apps.values()]);
  const logins = new Map<string, { id: string; name: string; reader: string }>();
  function loginOf(clusterId: string, name: string) {
    const key = `${clusterId} ${name}`;
    if (!logins.has(key)) {
      const id = kafkaId(clusterId, 'principal', name);
      logins.set(key, { id, name, reader: soleApp(claimants('principal', name))?.id ?? id });
    }
    return logins.get(key) as { id: string; name: string; reader: string };
  }

  return (dataset: string): Reading[] => {
    const found = new Map<string, Reading>();
    const readingBy = (id: string) =>
      found.get(id) ??
      (found.set(id, { id, use: null, grants: [], columns: null, inherent: false }).get(id) as Reading);
    for (const { to, evidence } of reads.get(dataset) ?? []) readingBy(to).use = evidence[0] ?? null;
    const clusterId = parseId(dataset)?.clusterId ?? '';
    for (const principal of principalsOn(scene)(dataset) ?? []) {
      const login = loginOf(clusterId, principal);
      readingBy(login.reader).grants.push(login);
    }
    return [...found.values(), ...(scene.stores.rolesOn(dataset) ?? [])];
  };
});

/** Why grants do not tell who may read a dataset: it is open to all, or they are not known. */
export function unlistedReaders(scene: Scene, dataset: string): { isOpen: boolean; text: string } | null {
  const unknown = (why: string) => ({ isOpen: false, text: `Who may read it is not known. ${why}` });
  const open = (why: string) => ({ isOpen: true, text: `Anyone who can connect may read it: ${why}.` });
  if (!isTopic(dataset))
    return scene.stores.rolesOn(dataset)
      ? null
      : unknown('Only the grants of a PostgreSQL store in the catalog are read.');
  const connection = scene.connectionOf(dataset);
  if (!connection) return unknown('Its cluster is not saved here.');
  const acls = aclsOf(scene)(connection);
  if (acls.problem)
    return acls.problem.code === 'acls-off'
      ? open('the brokers have no authorizer')
      : unknown(acls.problem.message);
  const isBare = acls.authorizer.covering(topicNamed(parseId(dataset)?.name ?? '')).length === 0;
  return isBare && acls.settings.allowsEveryone ? open('no ACL covers it') : null;
}
