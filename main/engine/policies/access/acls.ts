import { setTimeout as sleep } from 'node:timers/promises';
import { aclKey, patternOf } from '../../../../shared/wording/acl.ts';
import type { Rule } from '../../../../shared/contract/access.ts';
import { kafkaId } from '../../../../shared/ids.ts';
import type { AccessSettings } from '../../../../shared/policies/grant-access.ts';
import { Authorizer } from '../../access/authorize.ts';
import { authorizerOf, readAclsToChange } from '../../access/authorizer.ts';
import { aclStep } from '../../changes/kinds/acls.ts';
import type { Intent, Made, PolicyScene, Proposal, Standing } from '../action.ts';
import { entitiesIn, reconcile, standingsOf } from './reconcile.ts';

type Scene = PolicyScene<AccessSettings>;
interface Want extends Made {
  data: Rule;
}

const PREFIX = 'acl ';
const LOOK_AGAIN_MS = 1000;

const keyOf = (acl: Rule) => PREFIX + aclKey(acl);
const isAcl = ({ key }: Made): boolean => key.startsWith(PREFIX);

function wantsOf(
  clusterId: string,
  { settings: { kafka }, targets }: Pick<Scene, 'settings' | 'targets'>,
): Want[] {
  const topics = targets.filter(({ kind }) => kind === 'topic');
  if (!kafka || topics.length === 0) return [];
  return kafka.principals.flatMap((principal) => {
    function want(entity: string, right: Omit<Rule, 'principal' | 'permission' | 'host'>): Want {
      const data = { principal, permission: 'ALLOW', host: '*', ...right };
      return { key: keyOf(data), entity, label: aclStep(data), data };
    }
    return [
      ...topics.flatMap(({ id, name }) =>
        kafka.operations.map((operation) =>
          want(id, { operation, resourceType: 'TOPIC', patternType: 'LITERAL', resourceName: name }),
        ),
      ),
      ...kafka.groups.map((group) =>
        want(kafkaId(clusterId, 'principal', principal), {
          operation: 'READ',
          resourceType: 'GROUP',
          ...patternOf(group),
        }),
      ),
    ];
  });
}

function overruled({ context, connection }: Scene, acls: Rule[], wants: Want[]): Standing[] {
  const denials = acls.filter(({ permission }) => permission === 'DENY');
  if (denials.length === 0) return [];
  const authorizer = new Authorizer(denials, authorizerOf(context, connection));
  return wants
    .filter(({ data }) => authorizer.decide(data.principal, data, null).reason === 'deny')
    .map(({ entity, label }) => ({
      entity,
      state: 'failed',
      detail: `A DENY overrules ${label}. Remove that, or the tag.`,
    }));
}

const proposalOf = (make: Want[], withdraw: Made[]): Proposal => ({
  change: {
    kind: 'acls',
    create: make.map(({ data }) => data),
    remove: withdraw.map(({ data }) => data as Rule),
  },
  entities: entitiesIn([...make, ...withdraw]),
  makes: make.map((want) => ({ ...want, step: want.label })),
  drops: withdraw.map(({ key, label }) => ({ key, step: label })),
});

export async function planAclAccess(scene: Scene): Promise<Intent> {
  const { context, connection } = scene;
  const [wants, made] = [wantsOf(connection.clusterId, scene), scene.made.filter(isAcl)];
  if (wants.length + made.length === 0) return {};
  const read = () => readAclsToChange(context, connection);
  let acls = await read();
  const present = new Set(acls.map(keyOf));
  const isThere = ({ key }: Made) => present.has(key);
  // A broker may not have heard of a new ACL yet, and one that is given up would never be withdrawn.
  if (!made.every(isThere)) {
    acls = await sleep(LOOK_AGAIN_MS).then(read);
    for (const acl of acls) present.add(keyOf(acl));
  }
  const heirs = new Map(
    scene.peers().flatMap((peer) => wantsOf(connection.clusterId, peer).map(({ key }) => [key, peer.name])),
  );
  const { make, withdraw } = reconcile<Want>(scene, { wants, made, isThere, stands: isThere, heirs });
  const states = [...standingsOf(wants.filter(isThere), made), ...overruled(scene, acls, wants)];
  if (make.length + withdraw.length === 0) return { states };
  const parts = [proposalOf(make, []), proposalOf([], withdraw)];
  const isBoth = make.length > 0 && withdraw.length > 0;
  return { states, proposals: [{ ...proposalOf(make, withdraw), ...(isBoth && { parts }) }] };
}
