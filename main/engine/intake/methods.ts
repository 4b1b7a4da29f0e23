import type { intakeMethods } from '../../../shared/contract/intake.ts';
import type { Capability } from '../capability.ts';

export const intakeCapability: Capability<typeof intakeMethods> = () => ({ methods: {} });
