import type { dutyMethods } from '../../../shared/contract/duties.ts';
import type { Capability } from '../capability.ts';
import { leaveAll } from './holdings.ts';

export const dutyCapability: Capability<typeof dutyMethods> = (context) => ({
  beforeClose: () => context.serving && leaveAll(context),
  methods: {},
});
