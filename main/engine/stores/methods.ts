import type { storeMethods, storeStreams } from '../../../shared/contract/stores.ts';
import type { Capability } from '../capability.ts';

export const storeCapability: Capability<typeof storeMethods, typeof storeStreams> = () => ({
  methods: {},
  streams: {},
});
