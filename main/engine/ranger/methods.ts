import type { rangerMethods } from '../../../shared/contract/ranger.ts';
import type { Capability } from '../capability.ts';

export const rangerCapability: Capability<typeof rangerMethods> = () => ({ methods: {} });
