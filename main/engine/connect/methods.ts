import type { connectMethods, connectStreams } from '../../../shared/contract/connect.ts';
import type { Capability } from '../capability.ts';

export const connectCapability: Capability<typeof connectMethods, typeof connectStreams> = () => ({
  methods: {},
  streams: {},
});
