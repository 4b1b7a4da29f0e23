import type { App, AppDetail } from '../../../shared/contract/apps.ts';
import type { Quota } from '../../../shared/contract/catalog.ts';
import { claimCovers, type ClaimKind } from '../../../shared/metadata/evidence-fields.ts';
import { formatValue } from '../../../shared/format.ts';
import { namedId } from '../../../shared/ids.ts';
import { fail } from '../../../shared/problem.ts';
import { ACLS, QUOTAS } from '../catalog/access.ts';
import { selectRows } from '../catalog/listing.ts';
import { TOPICS } from '../catalog/topics.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { disagree, saidBySources } from '../governance/said.ts';
import { collisionsOf } from './claims.ts';
import { withAllDatasets } from './datasets.ts';
import { healthOf } from './health.ts';
import { contactOf, loadApps } from './load.ts';
import { among, groupsByApp, membersOf, toRow, workspacesOf } from './rows.ts';

/** An application by its name, in whichever workspace has it. */
export function findApp(context: Context, cluster: string | undefined, name: string) {
  const found = workspacesOf(context, cluster).flatMap((via) =>
    loadApps(context.store, via, namedId('app', name)).map((app) => ({ via, app })),
  );
  if (found.length > 1) {
    const clusters = found.map(({ via }) => via.name).join(', ');
    fail(
      'which-cluster',
      `More than one workspace has an application named ${name}.`,
      `Choose with --cluster: ${clusters}.`,
    );
  }
  return found[0] ?? null;
}

export const requireApp = (context: Context, cluster: string | undefined, name: string) =>
  findApp(context, cluster, name) ??
  fail('not-found', `There is no application named ${name}.`, 'Check the spelling with `headwater apps`.');

const claimed = ({ claims }: App, wanted: ClaimKind) =>
  claims.flatMap(({ kind, name }) => (kind === wanted ? name : []));

/** Whether a rule names the application, or is a default, and names nobody else. */
function mayApply(app: App, { user, clientId, ip, defaults }: Quota): boolean {
  const verdict = (kind: ClaimKind, part: string, name: string | null) => {
    if (name === null || defaults.includes(part)) return 'anyone';
    const claims = claimed(app, kind);
    return claims.some((claim) => claimCovers(claim, name)) ? 'it' : claims.length > 0 ? 'other' : 'unsure';
  };
  const parts = [
    verdict('principal', 'user', user && `User:${user}`),
    verdict('clientId', 'clientId', clientId),
  ];
  return ip === null && !parts.includes('other') && (parts.includes('it') || !parts.includes('unsure'));
}

export function appDetail(context: Context, via: Connection, registered: App): AppDetail {
  const { store } = context;
  const members = membersOf(context, via);
  const app = withAllDatasets(context, members, registered);
  const health = healthOf(context, via.workspace, app.id)(app.id);
  const apps = loadApps(store, via);
  const owners = saidBySources(store, via.workspace, app.id, 'owner');
  const groups = groupsByApp(context, via, apps, [app])(app);

  const ids = [...app.inputs, ...app.outputs].map(({ id }) => id);
  const topics = among(members);
  topics.add(`e.subject IN (SELECT value FROM json_each(${topics.bind(JSON.stringify(ids))}))`);

  const acls = among(members);
  acls.add(
    `EXISTS (SELECT 1 FROM json_each(${acls.bind(JSON.stringify(claimed(app, 'principal')))}) WHERE
       iif(value GLOB '*[*]', instr(principal, substr(value, 1, length(value) - 1)) = 1, principal = value))`,
  );
  return {
    app,
    row: toRow(app, health, groups),
    health,
    contact: app.owner === null ? null : contactOf(store, via.workspace, app.owner),
    ownerCandidates:
      app.owner === null && disagree(owners)
        ? owners.map(({ value, source }) => ({ owner: formatValue(JSON.parse(value)), source }))
        : [],
    groups,
    topics: selectRows(store, TOPICS, topics, { sort: 'name' }),
    acls: selectRows(store, ACLS, acls, { sort: 'principal' }),
    quotas: selectRows(store, QUOTAS, among(members), { sort: 'user' }).filter((quota) =>
      mayApply(app, quota),
    ),
    collisions: collisionsOf(apps, new Set([app.name])),
  };
}
