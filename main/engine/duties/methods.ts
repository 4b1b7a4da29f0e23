import type { dutyMethods } from '../../../shared/contract/duties.ts';
import { workspacesOf } from '../apps/rows.ts';
import type { Capability } from '../capability.ts';
import { approvalFor } from './approval.ts';
import { listInstances, silenceWatcher } from './instances.ts';
import { dutyUpkeep } from './upkeep.ts';

export const dutyCapability: Capability<typeof dutyMethods> = (context, services) => ({
  ...(context.serving ? dutyUpkeep(context, services, context.serving) : { keeper: silenceWatcher(context) }),
  methods: {
    'duties.instances': ({ cluster }) =>
      workspacesOf(context, cluster).flatMap(({ name, workspace }) =>
        listInstances(context, workspace).map((instance) => ({ cluster: name, ...instance })),
      ),
    'duties.approval': (input) => approvalFor(context, input),
  },
});
