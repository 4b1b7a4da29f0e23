import type { qualityMethods, qualityStreams } from '../../../shared/contract/quality.ts';
import type { Capability } from '../capability.ts';

export const qualityCapability: Capability<typeof qualityMethods, typeof qualityStreams> = () => ({
  methods: {},
  streams: {},
});
