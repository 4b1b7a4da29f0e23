import type { inboundMethods } from '../../../shared/contract/inbound.ts';
import type { Capability } from '../capability.ts';

export const inboundCapability: Capability<typeof inboundMethods> = () => ({ methods: {} });
