// Runs on a scanner's thread, so that no record crosses to the engine before it is treated.
import type { Treatment } from '../../../shared/contract/copies.ts';
import type { Payload, Side } from '../../../shared/contract/payload.ts';
import { jsonOf, MASK, textIsJson } from '../../../shared/payloads/payload.ts';
import type { Problem } from '../../../shared/problem.ts';
import { openDecoder, type FindSchema } from '../formats/decoder.ts';
import { parseExact } from '../formats/exact-json.ts';
import { describeId, headerFrame, isLikely, prefixFrame } from '../formats/framing.ts';
import { remember } from '../formats/schema-cache.ts';
import type { DecodingPlan, Decoded } from '../formats/types.ts';
import type { Content } from '../kafka/produce-batch.ts';
import type { RawHeader, RawRecord } from '../kafka/records/records.ts';
import { isHeaderMasked, openMasker, type MaskPlan } from '../masking/masker.ts';
import { Rule } from '../masking/rules.ts';
import { REDACTED, rewriteJson, tellingTexts, tokenOf, tokenOfValue } from './rewrite.ts';
import { treatmentIn, strictestFirst, type Treatments } from './treatments.ts';

export interface CopyPlan extends Treatments {
  key: string;
}

/** A reason holds nothing of the record: a decoder's own error may quote it. */
type Refusal = { skip: string } | { wait: Problem };

/** `found` are the paths that were treated in its key and value. */
type Made = { content: Content; found: string[] };

/** A treated path, and what it held. */
type Hit = [path: string, value: unknown];

export type Copied = Pick<RawRecord, 'partition' | 'offset' | 'timestampMs'> & (Refusal | Made);

export const OWN_HEADERS = 'headwater.copy.';
const SIDES = ['key', 'value'] as const;
const MAX_RULES = 200;
/** A shorter text may be part of another by chance. */
const TELLING_AS_A_PART = 12;

const isRefusal = (made: Buffer | null | Refusal): made is Refusal => made !== null && !Buffer.isBuffer(made);
const isHiddenWhole = ({ text }: Payload) => text === MASK || text === JSON.stringify(MASK);
const namesSchema = (name: string, side: Side) =>
  name === `__${side}_schema_id` || name.startsWith(`apicurio.${side}.`);

// Node aborts if it is asked to look for a string with half a surrogate pair.
const holds = (bytes: Buffer, text: string) =>
  text.length >= TELLING_AS_A_PART
    ? bytes.includes(Buffer.from(text))
    : bytes.includes(Buffer.from(`"${text}"`)) || bytes.toString() === text;

/** A key or a header that repeats a treated field would give it away, and pair it with its token. */
function repetition({ key, headers }: Content, hits: Hit[]): Refusal | null {
  for (const [path, value] of hits)
    for (const text of tellingTexts(value).filter((each) => each !== REDACTED)) {
      const header = headers.find((each) => each.value && holds(each.value, text));
      const place = key && holds(key, text) ? 'key' : header && `headers.${header.key.toString()}`;
      if (place)
        return {
          wait: {
            code: 'untreated-field',
            message: `There, ${place} repeats ${path}, which would so be copied in the clear.`,
            remedy: `Tag ${place} as sensitive, or name it in the policy.`,
            retriable: false,
          },
        };
    }
  return null;
}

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

  const unknownIds = new Set<string>();
  let outage: Problem | null = null;
  const decoder = openDecoder(decoding, (ref) => {
    const reply = findSchema(ref);
    if (reply.ok) return reply;
    if (reply.problem.code !== 'schema-not-found') outage = reply.problem;
    else unknownIds.add(describeId(ref));
    return reply;
  });

  /**
   * A record is skipped only for its own fault. One whose schema could not be asked for may decode later, and one that
   * can be read without its schema may have fields that only the schema tags.
   */
  function refusalOf(
    side: Side,
    record: RawRecord,
    bytes: Buffer,
    { payload, schema }: Decoded,
  ): Refusal | null {
    const hasFailed = payload.error !== undefined;
    const inHeaders = headerFrame(side, record.headers);
    const frame = (inHeaders !== 'damaged' && inHeaders) || prefixFrame(bytes);
    const isUnanswered = frame && !schema && !unknownIds.has(describeId(frame.id));
    const waits =
      isUnanswered &&
      (hasFailed
        ? payload.schema || isLikely(frame)
        : isLikely(frame) && outage && outage.code !== 'no-registry');
    if (!waits) return hasFailed ? { skip: `Its ${side} cannot be decoded.` } : null;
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

  function sideOf(side: Side, record: RawRecord, hits: Hit[]): Buffer | null | Refusal {
    const bytes = record[side];
    if (!bytes?.length) return bytes;
    const decoded = decoder.decode(side, record, Infinity, () => true);
    const { payload, schema, setAside } = decoded;
    const views = [schema, ...(setAside ? [setAside] : [])].map((each) => masker.mask(side, payload, each));
    const rule = ruleOf(
      side,
      views.flatMap(({ masked = [] }) => masked),
    );
    const refusal = refusalOf(side, record, bytes, decoded);
    // A hash of the bytes would differ from the one that it gets once its schema is known.
    if (refusal && 'wait' in refusal) return refusal;
    if (rule && rule.whole !== null) {
      hits.push([rule.whole, payload.text]);
      return wholly(treatmentOf(rule.whole), bytes, payload);
    }
    if (refusal) return refusal;
    if (payload.truncated) return { skip: `Its ${side} is too large to be decoded.` };
    if (payload.format === 'hex') return { skip: `Its ${side} is binary, of no known format.` };
    if (rule && views.some(isHiddenWhole))
      return { skip: `The fields to treat cannot be found in its ${side}, read as ${payload.format}.` };
    const json = jsonOf(payload);
    if (rule && json !== null)
      return Buffer.from(rewriteJson(json, rule, treatmentOf, plan.key, (...hit) => hits.push(hit)));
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

  function contentOf(record: RawRecord): Refusal | Made {
    const hits: Hit[] = [];
    const key = sideOf('key', record, hits);
    if (isRefusal(key)) return key;
    const value = sideOf('value', record, hits);
    if (isRefusal(value)) return value;
    // A view would take its whole Fetch answer, with every untreated record, along to the other thread.
    const own = (bytes: Buffer) => Buffer.from(new Uint8Array(bytes).buffer);
    const headers = record.headers
      .flatMap(headerOf)
      .map((each) => ({ key: own(each.key), value: each.value && own(each.value) }));
    const content = { key: key && own(key), value: value && own(value), headers };
    return repetition(content, hits) ?? { content, found: [...new Set(hits.map(([path]) => path))] };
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
