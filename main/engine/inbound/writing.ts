import type { Submitter } from '../../../shared/contract/intake.ts';
import type { Context } from '../context.ts';
import type { Draft } from '../intake/draft.ts';
import type { Intake } from '../intake/intake.ts';

/** Returns a way to write that tells, and measures, how many events were news. */
export const routeWriter =
  ({ serving, connections }: Context, intake: Intake, route: string) =>
  async (from: Submitter, request: unknown, drafts: Draft[]): Promise<number> => {
    const { events } = await intake.submit(from, [route, request], drafts);
    const written = events.filter(({ outcome }) => outcome === 'written').length;
    serving?.measure(
      'events_ingested_total',
      { workspace: connections.choose(from.cluster).name, route },
      written,
    );
    return written;
  };
