import { z } from 'zod';
import { forCluster } from './common.ts';
import { httpKeys } from './destinations/common.ts';

export const flinkSettings = {
  /** The REST APIs that are asked how the catalog's jobs are doing. The service submits and stops nothing. */
  flink: z
    .array(
      z.strictObject({ ...forCluster, ...httpKeys, everySeconds: z.number().min(1).max(120).default(15) }),
    )
    .default([]),
};
