import { catalogCapability } from './catalog/methods.ts';
import { clusterCapability } from './clusters/methods.ts';
import { discoveryCapability } from './discovery/methods.ts';
import { governanceCapability } from './governance/methods.ts';
import { requestLogCapability } from './request-log/methods.ts';
import { startEngine, type Engine } from './start.ts';
import { storeCapability } from './stores/methods.ts';

/** What every command asks, and all that listing and searching do. */
const EVERYDAY = [
  clusterCapability,
  discoveryCapability,
  catalogCapability,
  governanceCapability,
  requestLogCapability,
  storeCapability,
];

/** For one command. The other capabilities' code is loaded by the first call that is not an everyday read. */
export const openEngineOnDemand = (dataDir: string): Engine =>
  startEngine({ dataDir }, EVERYDAY, async () => (await import('./capabilities.ts')).CAPABILITIES);
