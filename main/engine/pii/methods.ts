import type { piiMethods, piiStreams } from '../../../shared/contract/pii.ts';
import type { Capability } from '../capability.ts';

export const piiCapability: Capability<typeof piiMethods, typeof piiStreams> = () => ({
  methods: {},
  streams: {},
});
