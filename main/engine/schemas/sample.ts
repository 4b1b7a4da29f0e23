import { isUtf8 } from 'node:buffer';
import type { Side } from '../../../shared/contract/payload.ts';
import { jsonOf } from '../../../shared/payloads/payload.ts';
import type { SchemaField } from '../../../shared/contract/schemas.ts';
import { onSide } from '../../../shared/metadata/field-paths.ts';
import { SCHEMA_HEADER_MARKS } from '../formats/decoder.ts';
import type { Decoded } from '../formats/types.ts';
import type { RawRecord } from '../kafka/records/records.ts';
import type { SchemaBundle } from '../registry/types.ts';
import { readSchema } from './fields.ts';
import { infer, type Inferred, type SampledField } from './infer.ts';
import { collapseMaps, count, newTally } from './tally.ts';

/** A schema that sampled records were written with. */
export interface SeenSchema {
  side: Side;
  id: number | null;
  /** The record's or message's full name. */
  name: string | null;
  /** False for a local file. */
  registered: boolean;
  fields: SchemaField[];
}

/** All that is kept of sampled records. It goes to disk, so it must hold no value. */
export interface Sample {
  takenAt: string;
  records: number;
  formats: Record<string, number>;
  /** Of keys and values that have no schema. */
  inferred: Inferred;
  headers: SampledField[];
  schemas: SeenSchema[];
  /** For the fields of `schemas`. */
  nullRates: Record<string, number>;
}

export interface SampledRecord {
  key: Decoded;
  value: Decoded;
  headers: RawRecord['headers'];
}

const MAX_SCHEMAS = 50;

export function structureOf({ payload, parsed }: Decoded): unknown {
  const json = payload.truncated || payload.error ? null : jsonOf(payload);
  return json === null ? undefined : (parsed ?? JSON.parse(json));
}

function seenSchemas(side: Side, decoded: Decoded[]): SeenSchema[] {
  const seen = new Map<string, [SchemaBundle, Decoded['payload']['schema']]>();
  for (const { schema, payload } of decoded.toReversed())
    if (schema && seen.size < MAX_SCHEMAS) seen.set(JSON.stringify(payload.schema), [schema, payload.schema]);
  return [...seen.values()].flatMap(([bundle, named]) => {
    try {
      return { side, id: bundle.id ?? null, registered: !named?.file, ...readSchema(bundle, named?.name) };
    } catch {
      // The subject's page says what is wrong with it.
      return [];
    }
  });
}

function sampleSide(side: Side, decoded: Decoded[]) {
  const [free, bound] = [newTally(), newTally()];
  let untyped = false;
  for (const [index, each] of decoded.entries()) {
    const structure = structureOf(each);
    if (typeof structure !== 'object' || structure === null) continue;
    const isText = each.payload.fields !== undefined;
    untyped ||= isText;
    count(each.schema ? bound : free, structure, index, isText);
  }
  collapseMaps(free);
  collapseMaps(bound);
  const schemas = seenSchemas(side, decoded);
  // The keys of a schema's maps are data too, so only what it declares is kept.
  const declared = new Set(schemas.flatMap(({ fields }) => fields.map(({ path }) => onSide(side, path))));
  const measured = infer(side, bound);
  const rates = new Map(measured.fields.map(({ path, nullRate }) => [path, nullRate]));
  const nullRates = [...declared].flatMap((path) => {
    const wasNeverThere = !measured.cut && measured.objects[path.slice(0, path.lastIndexOf('.'))];
    const rate = rates.get(path) ?? (wasNeverThere ? 1 : null);
    return rate === null ? [] : [[path, rate] as const];
  });
  return { inferred: infer(side, free, untyped), schemas, nullRates };
}

function sampleHeaders(records: SampledRecord[]): SampledField[] {
  const tally = newTally();
  for (const [index, { headers }] of records.entries()) {
    const named = headers
      .filter(({ key }) => isUtf8(key))
      .map(({ key, value }) => [String(key), value && ''] as const)
      .filter(([name]) => !SCHEMA_HEADER_MARKS.some((mark) => name.includes(mark)));
    count(tally, Object.fromEntries(named), index);
  }
  collapseMaps(tally);
  return infer('headers', tally).fields.map((field) => ({ ...field, type: 'header' }));
}

/** Takes records oldest first. */
export function sampleOf(records: SampledRecord[], takenAt: string): Sample {
  const formats: Record<string, number> = {};
  for (const { value } of records) formats[value.payload.format] = (formats[value.payload.format] ?? 0) + 1;
  const sides = (['value', 'key'] as const).map((side) =>
    sampleSide(
      side,
      records.map((each) => each[side]),
    ),
  );
  const inferred = sides.map((side) => side.inferred);
  return {
    takenAt,
    records: records.length,
    formats,
    inferred: {
      fields: inferred.flatMap(({ fields }) => fields),
      objects: Object.fromEntries(inferred.flatMap(({ objects }) => Object.entries(objects))),
      drift: inferred.flatMap(({ drift }) => drift),
      cut: inferred.some(({ cut }) => cut),
    },
    headers: sampleHeaders(records),
    schemas: sides.flatMap(({ schemas }) => schemas),
    nullRates: Object.fromEntries(sides.flatMap(({ nullRates }) => nullRates)),
  };
}
