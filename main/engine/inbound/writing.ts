import type { Submitter } from '../../../shared/contract/intake.ts';
import { ProblemError } from '../../../shared/problem.ts';
import type { Context } from '../context.ts';
import type { Draft } from '../intake/draft.ts';
import type { Intake } from '../intake/intake.ts';
import { BARRED, firstBarred } from '../tokens/bars.ts';

/** The intake names a draft by its place, which is nowhere in what the client sent. */
function withoutPath(error: unknown): never {
  if (!(error instanceof ProblemError)) throw error;
  const { path, message, ...rest } = error.problem;
  throw new ProblemError({ ...rest, message: path ? message.replace(`${path}: `, '') : message });
}

/** The intake checks what is written. This is for what a request says again, which writes nothing. */
export async function assertUnbarred(
  context: Context,
  { cluster, barredTags }: { cluster: string; barredTags: string[] },
  said: { subject: string; field: string; value: unknown }[],
): Promise<void> {
  if (barredTags.length === 0) return;
  if ((await firstBarred(context, { cluster, barredTags }, said)) >= 0) throw new ProblemError(BARRED);
}

/** Returns a way to write that tells, and measures, how many events were news. */
export const routeWriter =
  ({ serving, connections }: Context, intake: Intake, route: string) =>
  async (from: Submitter, request: unknown, drafts: Draft[]): Promise<number> => {
    const { events } = await intake.submit(from, [route, request], drafts).catch(withoutPath);
    const written = events.filter(({ outcome }) => outcome === 'written').length;
    serving?.measure(
      'events_ingested_total',
      { workspace: connections.choose(from.cluster).name, route },
      written,
    );
    return written;
  };
