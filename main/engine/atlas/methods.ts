import type { atlasMethods, atlasStreams } from '../../../shared/contract/atlas.ts';
import type { Capability } from '../capability.ts';

export const atlasCapability: Capability<typeof atlasMethods, typeof atlasStreams> = () => ({
  methods: {},
  streams: {},
});
