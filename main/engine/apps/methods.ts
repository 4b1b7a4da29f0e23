import type { appMethods, appStreams } from '../../../shared/contract/apps.ts';
import type { Capability } from '../capability.ts';

export const appCapability: Capability<typeof appMethods, typeof appStreams> = () => ({
  methods: {},
  streams: {},
});
