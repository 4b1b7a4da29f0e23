import type { documentMethods, documentStreams } from '../../../shared/contract/documents.ts';
import type { Capability } from '../capability.ts';

export const documentCapability: Capability<typeof documentMethods, typeof documentStreams> = () => ({
  methods: {},
  streams: {},
});
