import type { personalMethods } from '../../../shared/contract/personal.ts';
import type { Capability } from '../capability.ts';

export const personalCapability: Capability<typeof personalMethods> = () => ({ methods: {} });
