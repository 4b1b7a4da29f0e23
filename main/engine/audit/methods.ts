import type { auditMethods, auditStreams } from '../../../shared/contract/audit.ts';
import type { Capability } from '../capability.ts';

export const auditCapability: Capability<typeof auditMethods, typeof auditStreams> = () => ({
  methods: {},
  streams: {},
});
