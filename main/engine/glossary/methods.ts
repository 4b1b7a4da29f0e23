import type { glossaryMethods } from '../../../shared/contract/glossary.ts';
import type { Capability } from '../capability.ts';

export const glossaryCapability: Capability<typeof glossaryMethods> = () => ({ methods: {} });
