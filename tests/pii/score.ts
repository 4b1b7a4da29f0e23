import { examine, type Examined } from '../../main/engine/pii/examine.ts';
import type { RawRecord } from '../../main/engine/kafka/records/records.ts';
import { PII_KINDS, type PiiKind } from '../../shared/metadata/pii.ts';
import { lensOf } from '../support/records.ts';
import { NOW } from './case.ts';
import type { GeneratedTopic, Planted } from './generate.ts';

/** These have no fixed form, and are judged by words and lists. */
export const LOOSE_KINDS: PiiKind[] = ['name', 'address', 'birth-date'];

export function examineRaw(records: RawRecord[], { decoder } = lensOf()): Examined {
  const decoded = records.map((record) => ({
    key: decoder.decode('key', record),
    value: decoder.decode('value', record),
    headers: record.headers,
  }));
  return examine(decoded, NOW.getUTCFullYear());
}

export interface Outcome {
  kind: PiiKind;
  result: 'found' | 'missed' | 'wrong';
  /** Undefined for a finding on a field that is no planted one. */
  planted: Planted | undefined;
  records: number;
}

/** A finding is right only with the planted field's exact path and kind. */
export function judgeAll(topics: Iterable<GeneratedTopic>): Outcome[] {
  return [...topics].flatMap(({ records: all, planted: fields }) => {
    const { detections } = examineRaw(all);
    const records = all.length;
    const reported = detections.map(({ field, kind }): Outcome => {
      const planted = fields.find((each) => each.field === field);
      return { kind, result: planted?.case.kind === kind ? 'found' : 'wrong', planted, records };
    });
    const missed = fields.flatMap((planted): Outcome | [] => {
      const { kind } = planted.case;
      const isFound = reported.some((each) => each.planted === planted && each.result === 'found');
      return kind && !isFound ? { kind, result: 'missed', planted, records } : [];
    });
    return [...reported, ...missed];
  });
}

export function scoreOf(outcomes: Outcome[], kinds: readonly PiiKind[] = PII_KINDS) {
  const count = (wanted: Outcome['result']) =>
    outcomes.filter(({ kind, result }) => result === wanted && kinds.includes(kind)).length;
  const [found, missed, wrong] = [count('found'), count('missed'), count('wrong')];
  return { found, missed, wrong, precision: found / (found + wrong), recall: found / (found + missed) };
}
