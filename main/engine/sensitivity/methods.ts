import type { sensitivityMethods } from '../../../shared/contract/sensitivity.ts';
import type { Capability } from '../capability.ts';

export const sensitivityCapability: Capability<typeof sensitivityMethods> = () => ({ methods: {} });
