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

/** The rule that docs/producers.md gives, for beans that have a user, a client id or both. */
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

/** A real Prometheus until the test ends, and the flag that makes a broker export to it. */
export async function startPrometheus(
  otherTargets: string[] = [],
): Promise<{ url: string; javaFlag: string }> {
  const dir = scratchDir();
  const { web, exporter } = await freePorts('web', 'exporter');
  const libs = await ensureArtifact('the JMX exporter', 'io.prometheus.jmx', ...AGENT);
  const [rules, config] = [join(dir, 'exporter.yml'), join(dir, 'prometheus.yml')];
  const job = {
    job_name: 'kafka',
    scrape_interval: '1s',
    static_configs: [{ targets: [`127.0.0.1:${exporter}`, ...otherTargets] }],
  };
  writeFileSync(rules, JSON.stringify(EXPORTER));
  writeFileSync(config, JSON.stringify({ scrape_configs: [job] }));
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
  return {
    url: `http://127.0.0.1:${web}`,
    javaFlag: `-javaagent:${join(libs, `${AGENT.join('-')}.jar`)}=127.0.0.1:${exporter}:${rules}`,
  };
}
