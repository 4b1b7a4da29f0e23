import type { dutyMethods } from '../../../shared/contract/duties.ts';
import type { Capability } from '../capability.ts';

export const dutyCapability: Capability<typeof dutyMethods> = () => ({ methods: {} });
