import type { inboundMethods } from '../../../shared/contract/inbound.ts';
import { encodeName } from '../../../shared/ids.ts';
import { fail } from '../../../shared/problem.ts';
import type { Capability } from '../capability.ts';
import { entityVia } from '../catalog/entities.ts';
import { publisher } from '../governance/publisher.ts';
import { listDataIncidents } from './incidents/list.ts';
import { lensesApps } from './lenses.ts';
import { receiveMonteCarlo } from './monte-carlo/webhook.ts';
import { lineageReceiver } from './openlineage/receive.ts';

export const inboundCapability: Capability<typeof inboundMethods> = (context, { intake, courier }) => {
  const apps = lensesApps(context, intake);
  const receiveLineage = lineageReceiver(context, intake);
  return {
    methods: {
      'inbound.registerApp': ({ from, app, lists }) => apps.register(from, app, lists),
      'inbound.removeApp': ({ from, name }) => apps.remove(from, name),
      'inbound.removeRunners': ({ from, name, runners }) => apps.removeRunners(from, name, runners),
      'inbound.openLineage': ({ from, events }) => receiveLineage(from, events),
      'inbound.monteCarlo': ({ base64, signature }) =>
        receiveMonteCarlo(context, intake, Buffer.from(base64, 'base64'), signature),
      'dataIncidents.list': (question) => listDataIncidents(context, question),
      'dataIncidents.close'({ cluster, id, wait }) {
        const [incident, rival] = listDataIncidents(context, { cluster, state: 'open' }).filter(
          (each) => each.id === id || each.id.endsWith(`/${encodeName(id)}`),
        );
        if (!incident)
          fail('not-found', `No open incident has the id ${id}.`, 'List them: headwater incidents');
        if (rival)
          fail(
            'which-cluster',
            `More than one incident has the id ${id}.`,
            'Give its whole id, and --cluster.',
          );
        const entity = entityVia([context.connections.choose(incident.cluster)], incident.id);
        // A laptop whose clock is behind the service's must still close it.
        const value = new Date(
          Math.max(Date.parse(context.now()), Date.parse(incident.updatedAt) + 1),
        ).toISOString();
        return publisher(context, courier).apply([entity], [{ entity, field: 'dismissed', value }], wait);
      },
    },
  };
};
