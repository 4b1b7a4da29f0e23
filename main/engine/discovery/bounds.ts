import type { Survey } from './survey.ts';

export type Bounds = (topic: string, partition: number) => { start: bigint | null; end: bigint | null };

export const boundsOf =
  ({ offsets: { found } }: Survey): Bounds =>
  (topic, partition) => ({
    start: found.start.get(topic)?.get(partition) ?? null,
    end: found.end.get(topic)?.get(partition) ?? null,
  });
