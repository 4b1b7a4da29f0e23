import type { Problem } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { explain } from '../dispatcher.ts';
import { deriveFields } from './derive.ts';
import { readSample, type SampleRequest } from './read-sample.ts';
import { saveSample, saveSampleProblem } from './samples.ts';

/** Samples one cached topic now, and works out its fields. A failure is kept for the topic's page, and returned. */
export async function takeSample(
  context: Context,
  connection: Connection,
  { row, ...request }: SampleRequest & { row: number },
  signal: AbortSignal,
): Promise<Problem | null> {
  const { store, now } = context;
  try {
    saveSample(store, row, await readSample(context, connection, request, signal));
  } catch (error) {
    const problem = explain(context, 'sample', error);
    if (!signal.aborted) saveSampleProblem(store, row, now(), problem);
    return problem;
  }
  await deriveFields(store, connection.key, row);
  return null;
}
