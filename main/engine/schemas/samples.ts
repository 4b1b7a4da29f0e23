import type { Problem } from '../../../shared/problem.ts';
import { fromJson, toJson, type Store } from '../store/store.ts';
import type { Inferred } from './infer.ts';
import type { Sample } from './sample.ts';

/** SQL for a figure that changes whenever the topic `e` gets a record. */
export const END_OFFSETS = '(SELECT total(end_offset) FROM cache_partitions WHERE topic = e.id)';

export function storedSample(store: Store, topic: number) {
  const row = store.get<Record<'sample' | 'baseline' | 'problem', string | null>>(
    'SELECT sample, baseline, problem FROM cache_samples WHERE topic = @topic',
    { topic },
  );
  return {
    sample: fromJson<Sample>(row?.sample ?? null),
    baseline: fromJson<Inferred>(row?.baseline ?? null),
    problem: fromJson<Problem>(row?.problem ?? null),
  };
}

/** The first sample with any fields becomes the baseline, with none of its own drift accepted. */
export function saveSample(store: Store, topic: number, sample: Sample): void {
  store.run(
    `INSERT INTO cache_samples (topic, tried_at, end_offsets, records, written_with, sample, baseline)
     SELECT e.id, @time, ${END_OFFSETS}, @records, @writtenWith, @sample, @baseline FROM cache_entities e WHERE id = @topic
     ON CONFLICT DO UPDATE SET tried_at = @time, problem = NULL, end_offsets = excluded.end_offsets,
       records = @records, written_with = @writtenWith, sample = @sample, baseline = coalesce(baseline, @baseline)`,
    {
      topic,
      time: sample.takenAt,
      records: sample.records,
      writtenWith: toJson(
        sample.schemas.filter((each) => each.registered).map(({ side, id, name }) => ({ side, id, name })),
      ),
      sample: toJson(sample),
      baseline: sample.inferred.fields.length > 0 ? toJson({ ...sample.inferred, drift: [] }) : null,
    },
  );
}

/** The last good sample stays. */
export function saveSampleProblem(store: Store, topic: number, time: string, problem: Problem): void {
  store.run(
    `INSERT INTO cache_samples (topic, tried_at, problem) SELECT id, @time, @problem FROM cache_entities WHERE id = @topic
     ON CONFLICT DO UPDATE SET tried_at = @time, problem = @problem`,
    { topic, time, problem: toJson(problem) },
  );
}

export function acceptSample(store: Store, topic: number): void {
  store.run("UPDATE cache_samples SET baseline = sample -> 'inferred' WHERE topic = @topic", { topic });
}
