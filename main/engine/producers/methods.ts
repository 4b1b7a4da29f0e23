import type { producerMethods, producerStreams } from '../../../shared/contract/producers.ts';
import type { Capability } from '../capability.ts';

export const producerCapability: Capability<typeof producerMethods, typeof producerStreams> = () => ({
  methods: {},
  streams: {},
});
