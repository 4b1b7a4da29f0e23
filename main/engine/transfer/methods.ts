import type { transferMethods } from '../../../shared/contract/transfer.ts';
import type { Capability } from '../capability.ts';

export const transferCapability: Capability<typeof transferMethods> = () => ({ methods: {} });
