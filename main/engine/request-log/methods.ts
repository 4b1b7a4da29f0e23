import type { requestLogMethods, requestLogStreams } from '../../../shared/contract/request-log.ts';
import type { Capability } from '../capability.ts';

export const requestLogCapability: Capability<typeof requestLogMethods, typeof requestLogStreams> = () => ({
  methods: {},
  streams: {},
});
