import type { Client } from 'pg';
import { formatSome } from '../../../../shared/format.ts';
import type { AccessSettings } from '../../../../shared/policies/grant-access.ts';
import { storePlaceOf } from '../../../../shared/store-ids.ts';
import { grantStep } from '../../changes/kinds/grants.ts';
import { inEffect, readPrivileges, type Held } from '../../stores/postgres/privileges.ts';
import {
  failed,
  type Intent,
  type Made,
  type PolicyScene,
  type Proposal,
  type Standing,
  type Target,
} from '../action.ts';
import { loadTagged } from '../targets.ts';
import { entitiesIn, reconcile, standingsOf } from './reconcile.ts';
import { keyOf, placeOf, wantsIn, type Place, type Want } from './table-wants.ts';

type Scene = PolicyScene<AccessSettings>;

export const storeOf = (id: string): string | undefined => storePlaceOf(id)?.store;

/** A column that is left out is only kept from the role if nothing else opens it. */
async function stillOpen(client: Client, withheld: Want[]): Promise<Standing[]> {
  const open = await inEffect(
    client,
    withheld.map(({ data, entity, grant }) => ({ ...data, entity, column: grant.column })),
  );
  return [...Map.groupBy(open, ({ entity }) => entity)].map(([entity, some]) => {
    const [roles, columns] = (['role', 'column'] as const).map((key) =>
      formatSome([...new Set(some.map((each) => String(each[key])))]),
    );
    return failed(entity, `${columns} is left out, but another grant opens it to ${roles}. Revoke that one.`);
  });
}

/** A misspelt tag leaves nothing out, and nothing else would say so. */
function withExceptions(standing: Standing, withheld: Want[] = []): Standing {
  const columns = [...new Set(withheld.flatMap(({ grant }) => grant.column ?? []))];
  const note = columns.length > 0 ? `Left out: ${formatSome(columns)}.` : 'No column is left out.';
  return { ...standing, detail: `${standing.detail} ${note}` };
}

function proposalOf(
  store: string,
  make: Want[],
  revoke: (Made & { held: Held })[],
  manual: boolean,
): Proposal[] {
  if (make.length + revoke.length === 0) return [];
  return [
    {
      change: {
        kind: 'grants',
        store,
        grant: make.map(({ grant }) => grant),
        revoke: revoke.map(({ held }) => held),
      },
      entities: entitiesIn([...make, ...revoke]),
      makes: make.map((want) => ({ ...want, step: want.label })),
      drops: revoke.map(({ key, held }) => ({ key, step: grantStep(held) })),
      manual,
      ...(make.length > 0 &&
        revoke.length > 0 && {
          parts: [...proposalOf(store, [], revoke, false), ...proposalOf(store, make, [], manual)],
        }),
    },
  ];
}

export async function planTableAccess(scene: Scene, store: string, client: Client): Promise<Intent> {
  const { context, connection, settings } = scene;
  const inStore = <Party extends { targets: Target[] }>(party: Party) => ({
    ...party,
    targets: party.targets.filter(({ id }) => storeOf(id) === store),
  });
  const [own, peers] = [inStore(scene), scene.peers().map(inStore)];
  const made = scene.made.filter(({ entity }) => storeOf(entity) === store);
  const places = made.map(({ data }) => data as Place);
  const now = await readPrivileges(client, {
    roles: [...(settings.postgres?.roles ?? []), ...places.map(({ role }) => role)],
    places: [own, ...peers].flatMap(({ targets }) => targets.map(placeOf)),
    oids: places.map(({ oid }) => oid),
  });
  const tagged = loadTagged(context.store, connection);
  const { wants, withheld, missing } = wantsIn(store, now, own, tagged);
  const anyones = new Set(now.held.map((each) => keyOf({ ...each, store })));
  const ours = new Map(
    now.held.filter(({ isOurs }) => isOurs).map((each) => [keyOf({ ...each, store }), each]),
  );
  const isThere = ({ key, grant }: Want) =>
    anyones.has(key) ||
    (grant.table === null &&
      now.schemas.some(({ name, users }) => name === grant.schema && users.includes(grant.role)));
  // Under another login, the policy's grant is not revocable, but it is not gone.
  const { make, withdraw } = reconcile(scene, {
    wants,
    made,
    isThere,
    stands: ({ key }) => anyones.has(key),
    heirs: new Map(
      peers.flatMap((peer) => wantsIn(store, now, peer, tagged).wants.map(({ key }) => [key, peer.name])),
    ),
  });

  const stuck: Standing[] = [];
  const revoke = withdraw.flatMap((each) => {
    const held = ours.get(each.key);
    if (held && !held.grantable) return { ...each, held };
    const cause = held
      ? 'has since been given WITH GRANT OPTION'
      : 'now has a grantor that this login cannot act as';
    stuck.push(failed(each.entity, `${each.label} ${cause}. Revoke it in PostgreSQL itself.`));
    return [];
  });
  // Anyone who may edit tags can take one off a column, so such a grant waits for a person. A withdrawal need not wait with it.
  const manual = make.length > 0 && Boolean(settings.postgres?.exceptTagged.length);
  const proposals =
    manual && scene.policy.automatic && revoke.length > 0
      ? proposalOf(store, [], revoke, false)
      : proposalOf(store, make, revoke, manual);

  const leftOut = Map.groupBy(withheld, ({ entity }) => entity);
  const waiting = new Set(proposals.flatMap(({ entities }) => entities));
  const strangers = settings.postgres?.roles.filter((role) => !now.roles.includes(role)) ?? [];
  return {
    proposals,
    states: [
      ...own.targets.map(({ id }): Standing => ({
        entity: id,
        state: 'ok',
        detail: 'There is nothing on it to grant.',
      })),
      ...standingsOf(wants.filter(isThere), made).map((each) =>
        settings.postgres?.exceptTagged.length ? withExceptions(each, leftOut.get(each.entity)) : each,
      ),
      ...(await stillOpen(
        client,
        withheld.filter(({ entity }) => !waiting.has(entity)),
      )),
      ...(strangers.length > 0 ? own.targets : []).map(({ id }) =>
        failed(
          id,
          `${store} has no role named ${formatSome(strangers)}. Create it, or correct the policy. Letter case matters.`,
        ),
      ),
      ...missing.map(({ id, kind }) =>
        failed(id, `${store} has no such ${kind}. If it is gone, remove its tag.`),
      ),
      ...stuck,
    ],
  };
}
