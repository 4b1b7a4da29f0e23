import { encodeName } from '../../../shared/ids.ts';
import type { DecodedRecord } from '../schemas/read-sample.ts';
import { structureOf } from '../schemas/sample.ts';

const MAX_DEPTH = 8;
const MAX_ITEMS = 20;

const step = (name: string) => encodeName(name).replaceAll('.', '%2E');

function* leaves(path: string, value: unknown, depth: number): Generator<[string, unknown]> {
  if (typeof value !== 'object' || value === null) yield [path, value];
  else if (depth >= MAX_DEPTH) return;
  else if (Array.isArray(value))
    for (const item of value.slice(0, MAX_ITEMS)) yield* leaves(`${path}[]`, item, depth + 1);
  else
    for (const [name, child] of Object.entries(value))
      yield* leaves(`${path}.${step(name)}`, child, depth + 1);
}

/** Every plain value of a record, under the path that a field's id has. */
export function* valuesOf(record: DecodedRecord): Generator<[string, unknown]> {
  for (const side of ['key', 'value'] as const)
    yield* leaves(side, structureOf(record[side]) ?? record[side].payload.text, 0);
  for (const { key, value } of record.headers)
    yield [`headers.${step(key.toString())}`, value?.toString('latin1')];
}
