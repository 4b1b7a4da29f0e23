// What `serve` can tell without listening, or contacting anything.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { unwrap } from '../../shared/problem.ts';
import { ServiceConfig } from '../../shared/service/config.ts';
import { openEngine } from '../engine/index.ts';
import { keptNames } from '../engine/tokens/kept-connections.ts';
import { buildApp } from './app.ts';
import type { LoadedConfig } from './config-file.ts';
import { settingsOf } from './declared-clusters.ts';
import { readTls } from './listen.ts';
import { startOperations } from './operations/index.ts';
import type { Served } from './routes/routes.ts';

async function savedNames(dataDir: string): Promise<string[]> {
  if (!existsSync(join(dataDir, 'headwater.db'))) return [];
  const engine = openEngine({ dataDir });
  const listed = await engine.call('clusters.list', {}).finally(() => engine.close());
  return unwrap(listed).map(({ name }) => name);
}

/** Gives the names of the clusters that would be served. */
export async function checkConfig(dataDir: string, { config, checkClusters }: LoadedConfig) {
  await readTls(config);
  const declared = await Promise.all(config.clusters.map(settingsOf));
  const names = [...(await savedNames(dataDir)), ...keptNames(dataDir), ...declared.map(({ name }) => name)];
  checkClusters(names);
  return [...new Set(names)];
}

export async function openApiDocument(): Promise<object> {
  const config = ServiceConfig.parse({});
  const unused = () => {
    throw new Error('The routes are only being described.');
  };
  const served: Served = {
    config,
    call: unused,
    engine: { call: unused, stream: unused, subscribe: () => () => {} },
    stopping: AbortSignal.abort(),
  };
  const app = await buildApp(served, startOperations(config, 'openapi'));
  const document = app.swagger();
  await app.close();
  return document;
}
