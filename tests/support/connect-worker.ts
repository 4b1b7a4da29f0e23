import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePorts, LOOPBACK } from '../../scripts/kafka/ports.ts';
import { launchConnect } from '../../scripts/servers/connect.ts';
import { jsonApi } from '../../scripts/servers/launch.ts';
import { ensureArtifact } from '../../scripts/setup/kafka.ts';

/** A real, distributed Connect worker with the file and MirrorMaker connectors. End with `stop`. */
export async function startConnect(bootstrap: string) {
  const dir = mkdtempSync(join(tmpdir(), 'headwater-connect-'));
  const libraries = [];
  for (const artifact of ['connect-file', 'connect-mirror'])
    libraries.push(join(await ensureArtifact(artifact, 'org.apache.kafka', artifact), '*'));
  const { port } = await freePorts('port');
  const end = await launchConnect({ dir, port, bootstrap, libraries });
  const url = `http://${LOOPBACK}:${port}`;
  const ask = jsonApi('Connect', url)<any>;

  return {
    url,
    dir,
    ask,
    create: (name: string, settings: Record<string, string>) =>
      ask('PUT', `/connectors/${name}/config`, settings),
    async stop() {
      await end();
      rmSync(dir, { recursive: true, force: true });
    },
  };
}
