// Decodes and judges samples, one at a time. No value is ever sent back.
import { parentPort } from 'node:worker_threads';
import { problem, STOPPED } from '../../../shared/problem.ts';
import { openDecoder } from '../formats/decoder.ts';
import { withBuffers } from '../kafka/records/buffers.ts';
import type { SchemaRef } from '../registry/types.ts';
import { examine } from './examine.ts';
import type { Answer, Request } from './examiner.ts';

const MAX_SCHEMAS = 200;

function answer({ plan, records, schemas, thisYear }: Request): Answer {
  const wanted = new Map<string, SchemaRef>();
  const decoder = openDecoder(plan, (ref) => {
    const known = schemas.get(JSON.stringify(ref));
    if (!known && schemas.size + wanted.size < MAX_SCHEMAS) wanted.set(JSON.stringify(ref), ref);
    return known ?? { ok: false, problem: STOPPED };
  });
  const decoded = records.map(withBuffers).map((record) => ({
    key: decoder.decode('key', record),
    value: decoder.decode('value', record),
    headers: record.headers,
  }));
  return wanted.size > 0 ? { wanted: [...wanted.values()] } : { examined: examine(decoded, thisYear) };
}

parentPort?.on('message', (request: Request) => {
  try {
    parentPort?.postMessage(answer(request));
  } catch (error) {
    // Its message may quote a value.
    const message = `The sample could not be examined (${(error as Error).name}).`;
    parentPort?.postMessage({
      problem: problem('not-examined', message, 'Scan it with fewer records.'),
    } satisfies Answer);
  }
});
