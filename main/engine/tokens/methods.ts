import type { tokenMethods } from '../../../shared/contract/tokens.ts';
import type { Capability } from '../capability.ts';

export const tokenCapability: Capability<typeof tokenMethods> = () => ({ methods: {} });
