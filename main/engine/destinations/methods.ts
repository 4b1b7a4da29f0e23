import type { destinationMethods, destinationStreams } from '../../../shared/contract/destinations.ts';
import type { Capability } from '../capability.ts';

export const destinationCapability: Capability<
  typeof destinationMethods,
  typeof destinationStreams
> = () => ({ methods: {}, streams: {} });
