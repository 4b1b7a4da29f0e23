import type { reportMethods, reportStreams } from '../../../shared/contract/reports.ts';
import type { Capability } from '../capability.ts';

export const reportCapability: Capability<typeof reportMethods, typeof reportStreams> = () => ({
  methods: {},
  streams: {},
});
