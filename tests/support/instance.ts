import type { z } from 'zod';
import { ServiceConfig } from '../../shared/service/config.ts';
import type { Input } from '../../shared/contract/index.ts';
import { openLaptop, type Laptop } from './laptop.ts';

export interface InstanceOptions {
  config: z.input<typeof ServiceConfig>;
  clusters: Input<'clusters.add'>[];
  dataDir?: string;
  background?: boolean;
}

/** An instance of the service in this process, with no listener. */
export async function openInstance(
  instance: string,
  { config, clusters, dataDir, background = true }: InstanceOptions,
): Promise<Laptop> {
  const quiet = openLaptop({ dataDir });
  for (const cluster of clusters) await quiet.call('clusters.add', cluster);
  await quiet.engine.close();
  const ignore = () => {};
  return openLaptop({
    dataDir: quiet.dataDir,
    background,
    serving: {
      instance,
      config: ServiceConfig.parse(config),
      log: { debug: ignore, info: ignore, warn: ignore, error: ignore },
      measure: ignore,
    },
  });
}
