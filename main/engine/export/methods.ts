import type { exportStreams } from '../../../shared/contract/export.ts';
import type { Context, StreamHandlers } from '../context.ts';
import type { Tickets } from '../tickets.ts';

export const exportStreamHandlers = (
  context: Context,
  tickets: Tickets,
): StreamHandlers<typeof exportStreams> => ({
  async *'export.run'({ file, ...request }, signal) {
    const path = file === undefined ? null : tickets.toWrite(file);
    const { runExport } = await import('./run.ts');
    yield* runExport(context, { ...request, path }, signal);
  },
});
