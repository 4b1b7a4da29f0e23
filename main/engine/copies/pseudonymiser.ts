// Runs on a scanner's thread, so that no record crosses to the engine before it is treated.
import type { Treatment } from '../../../shared/contract/copies.ts';
import type { Payload, Side } from '../../../shared/contract/payload.ts';
import { jsonOf, MASK, textIsJson } from '../../../shared/payload.ts';
import type { Problem } from '../../../shared/problem.ts';
import { openDecoder, type Decoded, type DecodingPlan, type FindSchema } from '../formats/decoder.ts';
import { parseExact } from '../formats/exact-json.ts';
import { remember } from '../formats/schema-cache.ts';
import type { Content } from '../kafka/produce-batch.ts';
import type { RawHeader, RawRecord } from '../kafka/records/records.ts';
import { isHeaderMasked, openMasker, type MaskPlan } from '../masking/masker.ts';
import { Rule } from '../masking/rules.ts';
import { REDACTED, rewriteJson, tokenOf, tokenOfValue } from './rewrite.ts';
import { treatmentIn, strictestFirst, type Treatments } from './treatments.ts';

export interface CopyPlan extends Treatments {
  key: string;
}

/** A reason holds nothing of the record: a decoder's own error may quote it. */
type Refusal = { skip: string } | { wait: Problem };

export type Copied = Pick<RawRecord, 'partition' | 'offset' | 'timestampMs'> &
  (Refusal | { content: Content });

export const OWN_HEADERS = 'headwater.copy.';
const SIDES = ['key', 'value'] as const;
const MAX_RULES = 200;

const isRefusal = (made: Buffer | null | Refusal): made is Refusal => made !== null && !Buffer.isBuffer(made);
const isHiddenWhole = ({ text }: Payload) => text === MASK || text === JSON.stringify(MASK);
const namesSchema = (name: string, side: Side) =>
  name === `__${side}_schema_id` || name.startsWith(`apicurio.${side}.`);

export function openPseudonymiser(
  plan: CopyPlan,
  { decoding, masks }: { decoding: DecodingPlan; masks: MaskPlan | null },
  findSchema: FindSchema,
): (record: RawRecord) => Copied {
  const treatmentOf = (path: string) => treatmentIn(plan, path);
  const paths = strictestFirst(plan, [...Object.keys(plan.fields), ...(masks?.paths ?? [])]);
  const masker = openMasker({ ...masks, paths });
  const headerRules = paths.map((path) => ({ path, covers: isHeaderMasked([path]) }));
  const rules = new Map<string, Rule | null>();

  const unknownIds = new Set<unknown>();
  let outage: Problem | null = null;
  const decoder = openDecoder(decoding, (ref) => {
    const reply = findSchema(ref);
    if (reply.ok) return reply;
    if (reply.problem.code !== 'schema-not-found') outage = reply.problem;
    else unknownIds.add('id' in ref ? ref.id : 'guid' in ref ? ref.guid : undefined);
    return reply;
  });

  /** A record is skipped only for its own fault. One whose schema could not be asked for may decode later. */
  function undecodable(side: Side, { payload, schema }: Decoded): Refusal {
    const isAskable = payload.schema && !schema && !unknownIds.has(payload.schema.id ?? payload.schema.guid);
    if (!isAskable) return { skip: `Its ${side} cannot be decoded.` };
    return {
      wait: {
        code: 'copy-needs-schema',
        message: `Its ${side} names a schema that could not be looked up. ${outage?.message ?? ''}`.trim(),
        remedy:
          `${outage?.remedy ?? ''} If the topic uses no registry, save its format under Decoding.`.trim(),
        retriable: true,
      },
    };
  }

  function ruleOf(side: Side, alsoMasked: string[]): Rule | null {
    const name = `${side} ${alsoMasked.join(' ')}`;
    if (!rules.has(name))
      remember(rules, MAX_RULES, name, Rule.of(side, strictestFirst(plan, [...paths, ...alsoMasked])));
    return rules.get(name) ?? null;
  }

  function wholly(treatment: Treatment, bytes: Buffer, payload: Payload): Buffer {
    if (treatment !== 'hash') return Buffer.from(REDACTED);
    if (payload.error !== undefined || payload.truncated || payload.format === 'hex')
      return Buffer.from(tokenOf(plan.key, bytes));
    return Buffer.from(tokenOfValue(plan.key, textIsJson(payload) ? parseExact(payload.text) : payload.text));
  }

  function sideOf(side: Side, record: RawRecord): Buffer | null | Refusal {
    const bytes = record[side];
    if (!bytes?.length) return bytes;
    const decoded = decoder.decode(side, record, Infinity, () => true);
    const { payload, schema, setAside } = decoded;
    const views = [schema, ...(setAside ? [setAside] : [])].map((each) => masker.mask(side, payload, each));
    const rule = ruleOf(
      side,
      views.flatMap(({ masked = [] }) => masked),
    );
    const refusal = payload.error === undefined ? null : undecodable(side, decoded);
    // A hash of the bytes would differ from the one that it gets once its schema is known.
    if (refusal && 'wait' in refusal) return refusal;
    if (rule && rule.whole !== null) return wholly(treatmentOf(rule.whole), bytes, payload);
    if (refusal) return refusal;
    if (payload.truncated) return { skip: `Its ${side} is too large to be decoded.` };
    if (payload.format === 'hex') return { skip: `Its ${side} is binary, of no known format.` };
    if (rule && views.some(isHiddenWhole))
      return { skip: `The fields to treat cannot be found in its ${side}, read as ${payload.format}.` };
    const json = jsonOf(payload);
    if (rule && json !== null) return Buffer.from(rewriteJson(json, rule, treatmentOf, plan.key));
    // What was decoded is written, since the bytes may hold more than the schema shows. A plain key stays as it is.
    return side === 'key' && !schema ? bytes : Buffer.from(json ?? payload.text);
  }

  function headerOf({ key, value }: RawHeader): RawHeader[] {
    const name = key.toString();
    if (name.startsWith(OWN_HEADERS) || SIDES.some((side) => namesSchema(name, side))) return [];
    const path = headerRules.find(({ covers }) => covers(name))?.path;
    if (path === undefined) return [{ key, value }];
    const treatment = treatmentOf(path);
    if (treatment === 'drop') return [];
    return [{ key, value: value && Buffer.from(treatment === 'hash' ? tokenOf(plan.key, value) : REDACTED) }];
  }

  function contentOf(record: RawRecord): Refusal | { content: Content } {
    const key = sideOf('key', record);
    if (isRefusal(key)) return key;
    const value = sideOf('value', record);
    if (isRefusal(value)) return value;
    // A view would take its whole Fetch answer, with every untreated record, along to the other thread.
    const own = (bytes: Buffer) => Buffer.from(new Uint8Array(bytes).buffer);
    const headers = record.headers
      .flatMap(headerOf)
      .map((each) => ({ key: own(each.key), value: each.value && own(each.value) }));
    return { content: { key: key && own(key), value: value && own(value), headers } };
  }

  return (record) => {
    const { partition, offset, timestampMs } = record;
    try {
      return { partition, offset, timestampMs, ...contentOf(record) };
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      return { partition, offset, timestampMs, skip: 'It is nested too deep.' };
    }
  };
}
