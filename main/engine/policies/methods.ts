import type { policyMethods, policyStreams } from '../../../shared/contract/policies.ts';
import type { Capability } from '../capability.ts';

export const policyCapability: Capability<typeof policyMethods, typeof policyStreams> = () => ({
  methods: {},
  streams: {},
});
