import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { run } from '../../scripts/kafka/java.ts';
import { runTool } from '../../scripts/setup/boot/exec.js';
import { ROOT } from '../../scripts/setup/boot/paths.js';
import { ensureValidators } from '../../scripts/setup/validators.ts';
import { DEFAULT_PORT } from '../../shared/service/listener.ts';
import { scratchDir } from '../support/scratch.ts';

const inDeploy = (path: string) => join(ROOT, 'resources/deploy', path);
const read = (path: string) => readFileSync(path, 'utf8');

let tools: Awaited<ReturnType<typeof ensureValidators>>;
beforeAll(async () => void (tools = await ensureValidators()));

function written(text: string): string {
  const path = join(scratchDir(), 'file.yaml');
  writeFileSync(path, text);
  return path;
}

/** Gives the image's own arguments to `serve --check`, with this config in the place of the mounted one. */
async function expectServable(config: string, mountedAt: string) {
  const args: string[] = JSON.parse(/^CMD (.*)$/m.exec(read(inDeploy('Dockerfile')))![1]!);
  const start = [join(ROOT, 'dist/main/cli.js'), '--data-dir', scratchDir(), '--json'];
  const { stdout } = await run(process.execPath, [
    ...start,
    ...args.with(args.indexOf(mountedAt), written(config)),
    '--check',
  ]);
  expect(args).toContain(mountedAt);
  expect(JSON.parse(stdout)).toMatchObject({ valid: true });
}

test('the Dockerfile passes hadolint, ends as no root, and copies enough to build', async () => {
  expect((await run(tools.hadolint, ['--failure-threshold', 'style', inDeploy('Dockerfile')])).stdout).toBe(
    '',
  );
  const dockerfile = read(inDeploy('Dockerfile'));
  expect(dockerfile.split(/^FROM /m).at(-1)).toMatch(
    new RegExp(`^USER [1-9][^]*^EXPOSE ${DEFAULT_PORT}$`, 'm'),
  );
  const copied = [...dockerfile.matchAll(/^COPY (?!--from)(.*) \S+$/gm)].flatMap(([, paths]) =>
    paths!.split(' '),
  );
  expect(copied.sort()).toEqual(
    read(join(ROOT, '.dockerignore'))
      .match(/(?<=^!).*/gm)!
      .sort(),
  );

  const cwd = scratchDir();
  for (const path of copied) cpSync(join(ROOT, path), join(cwd, path), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(cwd, 'node_modules'));
  const build = /^RUN NODE_ENV=production node (.*) \\$/m.exec(dockerfile)![1]!.split(' ');
  await runTool(process.execPath, build, { cwd, env: { ...process.env, NODE_ENV: 'production' } });
  const { stdout } = await runTool(process.execPath, ['dist/main/cli.js', 'serve', '--openapi'], { cwd });
  expect(JSON.parse(stdout).paths).toHaveProperty('/healthz');
});

test('Compose reads its file, and the service and Prometheus the configs that it mounts', async () => {
  const env = { ...process.env, HEADWATER_SCRAPE_SECRET: 'made-up' };
  const { stdout } = await run(
    tools.compose,
    ['-f', inDeploy('compose.yaml'), 'config', '--format', 'json'],
    { env },
  );
  const { headwater, prometheus, kafka } = JSON.parse(stdout).services;
  const binds = (service: any) => service.volumes.filter(({ type }: any) => type === 'bind');
  const ports = [headwater, prometheus, kafka].flatMap((service) => service.ports);
  expect(ports.map((port) => port.host_ip)).toEqual(Array(3).fill('127.0.0.1'));
  expect(join(headwater.build.context, headwater.build.dockerfile)).toBe(inDeploy('Dockerfile'));

  const [{ source, target }] = binds(headwater);
  await expectServable(read(source), target);
  const { clusters, metrics } = parse(read(source));
  expect(kafka.environment.KAFKA_ADVERTISED_LISTENERS).toContain(`://${clusters[0].bootstrap},`);
  expect(headwater.environment[metrics.secret.env]).toBe('made-up');

  const [config, rules] = binds(prometheus);
  const outside = read(config.source)
    .replace(rules.target, rules.source)
    .replace(`/run/secrets/${prometheus.secrets[0].source}`, written('made-up'));
  expect((await run(tools.promtool, ['check', 'config', written(outside)])).stdout).toMatch(
    /SUCCESS: \d+ rules/,
  );
  expect(outside).toContain(`headwater:${DEFAULT_PORT}`);
});

test("the manifests fit Kubernetes' own schemas, and each other", async () => {
  const { stdout: manifests } = await run(tools.kubectl, ['kustomize', inDeploy('kubernetes')]);
  const validate = (text: string) =>
    run(tools.python, ['-m', 'kubernetes_validate', '--strict', '-k', '1.31', written(text)], {
      allowFailure: true,
    });
  const [good, misspelt] = await Promise.all(
    [manifests, manifests.replace('readinessProbe', 'readynessProbe')].map(validate),
  );
  expect(good!.stdout.match(/^\w+/gm)).toEqual(Array(5).fill('INFO'));
  expect(misspelt!.stdout).toMatch(/ERROR.*readynessProbe/);

  const { ConfigMap, Deployment, Service, PodDisruptionBudget, HorizontalPodAutoscaler } = Object.fromEntries(
    parseAllDocuments(manifests).map((each) => [each.get('kind'), each.toJS()]),
  );
  const { metadata, spec: pod } = Deployment.spec.template;
  const [container] = pod.containers;
  expect([Service.spec.selector, PodDisruptionBudget.spec.selector.matchLabels]).toEqual(
    Array(2).fill(metadata.labels),
  );
  expect(HorizontalPodAutoscaler.spec.scaleTargetRef.name).toBe(Deployment.metadata.name);
  expect(container).toMatchObject({
    ports: [{ name: Service.spec.ports[0].targetPort, containerPort: DEFAULT_PORT }],
    livenessProbe: { httpGet: { path: '/healthz' } },
    readinessProbe: { httpGet: { path: '/readyz' } },
    securityContext: { readOnlyRootFilesystem: true },
  });

  const mountOf = (fits: (volume: any) => boolean) =>
    container.volumeMounts.find(({ name }: any) => name === pod.volumes.find(fits).name).mountPath;
  const config = ConfigMap.data['service.yaml'];
  await expectServable(
    config,
    `${mountOf((each) => each.configMap?.name === ConfigMap.metadata.name)}/service.yaml`,
  );
  expect(parse(config)).toMatchObject({
    tokensFile: `${mountOf((each) => each.secret?.secretName === 'headwater-tokens')}/tokens.json`,
    metrics: {
      secret: { file: `${mountOf((each) => each.secret?.secretName === 'headwater')}/scrape-secret` },
    },
  });
});

test('the alert rules pass promtool, and its tests fire each of them', async () => {
  const [rules, tests] = [inDeploy('monitoring/alerts.yaml'), inDeploy('monitoring/alerts.test.yaml')];
  expect((await run(tools.promtool, ['check', 'rules', '--lint-fatal', rules])).stdout).toContain('SUCCESS');
  expect((await run(tools.promtool, ['test', 'rules', tests])).stdout).toContain('SUCCESS');
  expect(
    read(tests)
      .match(/(?<=alertname=")Headwater\w+/g)!
      .sort(),
  ).toEqual(
    read(rules)
      .match(/(?<=alert: )\w+/g)!
      .sort(),
  );
});

test('the release workflow passes actionlint', async () => {
  const workflow = join(ROOT, '.github/workflows/release.yml');
  expect((await run(tools.actionlint, [workflow])).stdout).toBe('');
});
