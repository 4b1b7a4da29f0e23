import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { unwrap } from '../../shared/problem.ts';
import { openEngine } from '../engine/index.ts';
import { tokensPath } from '../engine/tokens/path.ts';
import { buildApp } from './app.ts';
import type { LoadedConfig } from './config-file.ts';
import { prepareConnections } from './declared-clusters.ts';
import { listen, readTls, renewTls } from './listen.ts';
import { startOperations } from './operations/index.ts';
import type { App, Served } from './routes/routes.ts';

/** Kubernetes kills after 30 s, and the engine needs a few to close. */
const FINISH_REQUESTS_MS = 15_000;

export interface Service {
  url: string;
  port: number;
  instance: string;
  /** Stops accepting, finishes the requests in flight, and closes the engine. */
  stop(): Promise<void>;
}

async function closeListener(app: App): Promise<void> {
  const deadline = setTimeout(() => app.server.closeAllConnections(), FINISH_REQUESTS_MS);
  await app.close();
  clearTimeout(deadline);
}

export async function startService(dataDir: string, loaded: LoadedConfig): Promise<Service> {
  const { config } = loaded;
  const tls = await readTls(config);
  // An engine of its own, so that no background work starts on settings that are about to change.
  const quiet = openEngine({ dataDir });
  const restored = await prepareConnections(quiet, loaded).finally(() => quiet.close());
  const instance = process.env.HEADWATER_INSTANCE || `${hostname()}-${randomBytes(3).toString('hex')}`;
  const user = process.env.HEADWATER_USER || 'service';
  const operations = startOperations(config, instance);
  const { logger: log, measure } = operations;
  const engine = openEngine({ dataDir, user, background: true, serving: { config, instance, log, measure } });
  const stopping = new AbortController();
  const served: Served = {
    config,
    engine,
    stopping: stopping.signal,
    call: async (name, input) => unwrap(await engine.call(name, input)),
  };

  try {
    const tokens = await served.call('tokens.list', {});
    const app = await buildApp(served, operations, tls);
    const { url, port, isLoopback } = await listen(app, config);
    renewTls(app, config);
    log.info({ url }, 'Listening');
    if (restored.length > 0) log.info({ clusters: restored }, 'The cache was empty, and is being rebuilt');
    if (!isLoopback && !tls)
      log.warn(
        { url },
        'Tokens cross the network in the clear. Set tls in the config, or put a TLS proxy in front',
      );
    if (!tokens.some(({ state }) => state === 'active')) {
      const file = tokensPath(dataDir, config);
      log.warn(
        {
          file,
          remedy: `Make one: headwater token create NAME --role editor --tokens-file ${file}`,
        },
        tokens.length > 0
          ? 'Every token in the file has ended'
          : 'The tokens file is missing or has no token',
      );
    }
    return {
      url,
      port,
      instance,
      async stop() {
        log.info({}, 'Stopping');
        stopping.abort();
        await operations.drain();
        await closeListener(app);
        await engine.close();
        log.info({}, 'Stopped');
      },
    };
  } catch (error) {
    await engine.close();
    throw error;
  }
}
