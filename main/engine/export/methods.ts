import type { exportStreams } from '../../../shared/contract/export.ts';
import type { Capability, NoMethods } from '../capability.ts';

export const exportCapability: Capability<NoMethods, typeof exportStreams> = (context, { tickets }) => ({
  methods: {},
  streams: {
    async *'export.run'({ file, ...request }, signal) {
      const path = file === undefined ? null : tickets.toWrite(file);
      const { runExport } = await import('./run.ts');
      yield* runExport(context, { ...request, path }, signal);
    },
  },
});
