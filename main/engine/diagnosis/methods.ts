import type { diagnosisMethods, diagnosisStreams } from '../../../shared/contract/diagnosis.ts';
import type { Capability } from '../capability.ts';

export const diagnosisCapability: Capability<typeof diagnosisMethods, typeof diagnosisStreams> = () => ({
  methods: {},
  streams: {},
});
