import { z } from 'zod';
import { listenerSettings } from './listener.ts';
import { inboundSettings } from './inbound.ts';
import { destinationSettings } from './destinations.ts';
import { atlasSettings } from './atlas.ts';
import { rangerSettings } from './ranger.ts';
import { dutySettings } from './duties.ts';
import { flinkSettings } from './flink.ts';
import { operationSettings } from './operations.ts';

/** The file of `serve --config`. Every part has a default, and an unknown key is an error. */
export const ServiceConfig = z.strictObject({
  ...listenerSettings,
  ...inboundSettings,
  ...destinationSettings,
  ...atlasSettings,
  ...rangerSettings,
  ...dutySettings,
  ...flinkSettings,
  ...operationSettings,
});
export type ServiceConfig = z.infer<typeof ServiceConfig>;
