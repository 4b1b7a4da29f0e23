import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { run } from '../../scripts/kafka/java.ts';
import { freePorts } from '../../scripts/kafka/ports.ts';
import { cached } from '../../scripts/setup/boot/cache.js';
import { fromConda } from '../../scripts/setup/boot/conda.js';
import { findOnPath, isExecutable } from '../../scripts/setup/boot/paths.js';
import { ensureArtifact } from '../../scripts/setup/kafka.ts';
import { scratchDir } from './scratch.ts';

const AGENT = ['jmx_prometheus_javaagent', '1.0.1'] as const;

/** The rule that docs/reference/operating/producers.md gives, for beans that have a user, a client id or both. */
const EXPORTER = {
  lowercaseOutputName: true,
  includeObjectNames: ['kafka.server:type=Produce,*'],
  rules: [
    {
      pattern:
        'kafka.server<type=Produce(?:, user=([^,]*))?(?:, client-id=(.*))?><>(byte-rate|throttle-time)',
      name: 'kafka_server_quota_$3',
      labels: { resource: 'Produce', user: '$1', clientId: '$2' },
    },
  ],
};

const ensurePrometheus = async (): Promise<string> =>
  findOnPath('prometheus')[0] ??
  cached({
    name: 'prometheus',
    what: 'Prometheus',
    find: (folder: string) => [join(folder, 'bin', 'prometheus')].find(isExecutable),
    sources: { 'conda-forge': fromConda('prometheus') },
    remedy: 'Install Prometheus.',
  });

/** The URL of a real Prometheus with this config, until the test ends. */
export async function runPrometheus(settings: object): Promise<string> {
  const dir = scratchDir();
  const { web } = await freePorts('web');
  const config = join(dir, 'prometheus.yml');
  writeFileSync(config, JSON.stringify(settings));
  const stopping = new AbortController();
  const args = [
    `--config.file=${config}`,
    `--storage.tsdb.path=${join(dir, 'data')}`,
    `--web.listen-address=127.0.0.1:${web}`,
  ];
  const ended = run(await ensurePrometheus(), args, { signal: stopping.signal, timeoutMs: 900_000 });
  onTestFinished(async () => {
    stopping.abort();
    await ended;
  });
  return `http://127.0.0.1:${web}`;
}

/** A real Prometheus until the test ends, and the flag that makes a broker export to it. */
export async function startPrometheus(
  otherTargets: string[] = [],
): Promise<{ url: string; javaFlag: string }> {
  const { exporter } = await freePorts('exporter');
  const libs = await ensureArtifact('the JMX exporter', 'io.prometheus.jmx', ...AGENT);
  const rules = join(scratchDir(), 'exporter.yml');
  const job = {
    job_name: 'kafka',
    scrape_interval: '1s',
    static_configs: [{ targets: [`127.0.0.1:${exporter}`, ...otherTargets] }],
  };
  writeFileSync(rules, JSON.stringify(EXPORTER));
  return {
    url: await runPrometheus({ scrape_configs: [job] }),
    javaFlag: `-javaagent:${join(libs, `${AGENT.join('-')}.jar`)}=127.0.0.1:${exporter}:${rules}`,
  };
}
