import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { QUICK_START_FLAGS } from '../kafka/java.ts';
import { LOOPBACK } from '../kafka/ports.ts';
import { ensureOpenSearch } from '../setup/stores.ts';
import { makeServerFolder, serverUser } from '../setup/unprivileged.ts';
import { launch, type LaunchOptions } from './launch.ts';

/** Starts one OpenSearch node on loopback with its data in `dir`. It has no security plugin, so it asks for no login. */
export async function launchOpenSearch(
  { dir, port }: { dir: string; port: number },
  options?: LaunchOptions,
) {
  const { java, home } = await ensureOpenSearch();
  const own = makeServerFolder(dir);
  copyFileSync(join(home, 'config', 'log4j2.properties'), join(own, 'log4j2.properties'));
  const settings = {
    'cluster.name': 'shop-search',
    'node.name': 'node-1',
    'discovery.type': 'single-node',
    'network.host': LOOPBACK,
    'http.port': port,
    'transport.port': 0,
    // On a disk that is nearly full, it would refuse to make an index.
    'cluster.routing.allocation.disk.threshold_enabled': false,
    'path.logs': join(own, 'logs'),
    'path.data': join(own, 'data'),
  };
  // Its own script starts two more JVMs only to work out flags like these.
  const args = [
    ...QUICK_START_FLAGS,
    '-Xms256m',
    '-Xmx256m',
    '-Djava.security.manager=allow',
    '-Dlog4j2.disable.jmx=true',
    '-Dlog4j.shutdownHookEnabled=false',
    '-Dio.netty.noUnsafe=true',
    `-Djava.io.tmpdir=${own}`,
    `-Dopensearch.path.home=${home}`,
    `-Dopensearch.path.conf=${own}`,
    '-Dopensearch.distribution.type=zip',
    '-cp',
    join(home, 'lib', '*'),
    'org.opensearch.bootstrap.OpenSearch',
    ...Object.entries(settings).map(([name, value]) => `-E${name}=${value}`),
  ];
  const health = `http://${LOOPBACK}:${port}/_cluster/health?wait_for_status=yellow&timeout=1s`;
  return launch(
    {
      what: 'OpenSearch',
      command: java,
      args,
      ...serverUser(),
      cwd: own,
      logFile: `${dir}.log`,
      isReady: async () => (await fetch(health)).ok,
    },
    options,
  );
}
