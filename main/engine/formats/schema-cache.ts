import type { Side } from '../../../shared/contract/payload.ts';
import { compactJson } from '../../../shared/payloads/json-text.ts';
import type { Problem, Reply } from '../../../shared/problem.ts';
import type { SchemaBundle, SchemaId, SchemaRef } from '../registry/types.ts';
import { avroCodec } from './avro/read.ts';
import type { Codec } from './codec.ts';
import { malformed, MAX_JSON_DEPTH, reasonOf } from './cursor.ts';
import { describeId } from './framing.ts';
import { detect, isTooDeep } from './plain.ts';
import { protobufCodec } from './protobuf/read.ts';

/** It blocks until the registry has answered, and remembers nothing. */
export type FindSchema = (ref: SchemaRef) => Reply<SchemaBundle>;

export interface Miss {
  error: string;
  /** The registry may well have it. */
  passing?: boolean;
  /** It was found, and cannot be used. */
  bundle?: SchemaBundle;
}

const MAX_SCHEMAS = 500;
const MAX_MISSES = 2000;
const RETRY_PASSING_MS = 5000;
const RETRY_MS = 60_000;
const FAILURES_BEFORE_PAUSE = 3;

const jsonSchemaCodec = (bundle: SchemaBundle): Codec => ({
  bundle,
  vocabulary: { words: new Set(), base64: false, uuids: false },
  shape: () => ({
    read(cursor) {
      const { format, text = '' } = detect(cursor.slice(cursor.end - cursor.at), 'json');
      if (format !== 'json') malformed('its body is not JSON');
      if (isTooDeep(text)) malformed(`it is nested more than ${MAX_JSON_DEPTH} deep`);
      return /\s/.test(text) ? compactJson(text) : text;
    },
  }),
});

export function compile(bundle: SchemaBundle, { confluent = false } = {}): Codec {
  if (bundle.type === 'avro') return avroCodec(bundle, { confluent });
  return bundle.type === 'protobuf' ? protobufCodec(bundle) : jsonSchemaCodec(bundle);
}

export function remember<Key, Value>(map: Map<Key, Value>, most: number, key: Key, value: Value): Value {
  if (map.size >= most) map.delete(map.keys().next().value as Key);
  map.set(key, value);
  return value;
}

/** How many lookups may fail: `most` at once, and one more each `everyMs`. */
class Allowance {
  #spentUntil = 0;
  readonly #most: number;
  readonly #everyMs: number;

  constructor(most: number, everyMs: number) {
    this.#most = most;
    this.#everyMs = everyMs;
  }

  isSpent(now: number): boolean {
    return this.#spentUntil - now > (this.#most - 1) * this.#everyMs;
  }

  spend(now: number): void {
    this.#spentUntil = Math.max(this.#spentUntil, now) + this.#everyMs;
  }
}

const missOf = (id: SchemaId, { message, remedy, retriable }: Problem): Miss => ({
  error: `It was written with ${describeId(id)}. ${message} ${remedy}`,
  passing: retriable,
});

/** The registry's schemas for one side of one topic, compiled, and the failures to get them. */
export class SchemaCache {
  readonly #find: (id: SchemaId) => Reply<SchemaBundle>;
  readonly #found = new Map<number | string, Codec | Miss>();
  readonly #misses = new Map<number | string, Miss & { until: number }>();
  // Apart, so that random bytes cannot use up the lookups that real ids need.
  readonly #likely = new Allowance(100, 1000);
  readonly #unlikely = new Allowance(20, 5000);
  #failuresInARow = 0;
  #pause: { problem: Problem; until: number } | undefined;

  constructor(findSchema: FindSchema, topic: string, side: Side) {
    this.#find = (id) => findSchema({ ...id, topic, side });
  }

  get(id: SchemaId, likely: boolean): Codec | Miss {
    const key = 'id' in id ? id.id : describeId(id);
    const found = this.#found.get(key);
    if (found) return found;
    const now = Date.now();
    const miss = this.#misses.get(key);
    if (miss && now < miss.until) return miss;
    if (this.#pause && now < this.#pause.until) return missOf(id, this.#pause.problem);
    const allowance = likely ? this.#likely : this.#unlikely;
    if (allowance.isSpent(now))
      return (
        miss ?? {
          error: `It seems to name ${describeId(id)}, which was not looked up: too many other ids in this topic were not found. Choose the topic's format.`,
        }
      );
    const reply = this.#find(id);
    if (reply.ok) {
      this.#failuresInARow = 0;
      return remember(this.#found, MAX_SCHEMAS, key, this.#compile(id, reply.value));
    }
    allowance.spend(now);
    return remember(this.#misses, MAX_MISSES, key, {
      ...missOf(id, reply.problem),
      until: this.#failed(reply.problem),
    });
  }

  /** Returns when to ask again. Each request to a dead registry holds the read up, so those get rarer. */
  #failed(problem: Problem): number {
    this.#failuresInARow = problem.retriable ? this.#failuresInARow + 1 : 0;
    const doublings = this.#failuresInARow - FAILURES_BEFORE_PAUSE;
    const waitMs = problem.retriable ? RETRY_PASSING_MS * 2 ** Math.max(0, doublings) : RETRY_MS;
    const until = Date.now() + Math.min(waitMs, RETRY_MS);
    if (doublings >= 0 || problem.code === 'no-registry') this.#pause = { problem, until };
    return until;
  }

  #compile(id: SchemaId, bundle: SchemaBundle): Codec | Miss {
    try {
      return compile(bundle, { confluent: 'id' in id || 'guid' in id });
    } catch (error) {
      return {
        error: `It was written with ${describeId(id)}, which cannot be used: ${reasonOf(error)}.`,
        bundle,
      };
    }
  }
}
