import type { flinkMethods } from '../../../shared/contract/flink.ts';
import type { Capability } from '../capability.ts';

export const flinkCapability: Capability<typeof flinkMethods> = () => ({ methods: {} });
