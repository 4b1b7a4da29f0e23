// Every read that works without a broker, and the largest writes, on the huge generated cache.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { saveSurvey } from '../../../main/engine/discovery/save.ts';
import type { Engine } from '../../../main/engine/index.ts';
import { Store } from '../../../main/engine/store/store.ts';
import type { Method } from '../../../shared/contract/common.ts';
import { methods, type MethodName } from '../../../shared/contract/index.ts';
import { formatCount } from '../../../shared/format.ts';
import { withEngine, type Call } from '../../demo/engine.ts';
import { say } from '../../setup/boot/error.js';
import type { Row } from '../rows.ts';
import { HUGE, type Caches } from './generated-cache.ts';
import { CLUSTER_ID, generatedApps, generatedSurvey } from './generated-cluster.ts';
import { groupName, teamOf, topicName } from './names.ts';
import { formatMs, timeAndWait, timeOf } from './timing.ts';

const APPS = 1000;
const IMPORTED = 10_000;
/** A read that holds the engine up for longer is listed. */
const SLOW_MS = 250;
/** These ask the laptop, and not the cache. */
const UNRELATED = ['clusters.import', 'clusters.keychain'];

const [topic, group] = [topicName(0), groupName(0)];
const principal = `User:${group}`;
const INPUTS: Partial<Record<MethodName, object>> = {
  'topics.get': { name: topic },
  'groups.get': { name: group },
  'groups.history': { name: group },
  'principals.get': { name: principal },
  'apps.get': { name: group },
  'flows.list': { app: group },
  'teams.get': { name: teamOf(group) },
  'teams.members': { name: teamOf(group) },
  'access.check': { principal, operation: 'READ', resourceName: topic },
  'access.reach': { principal },
  'access.holders': { resourceName: topic },
  'access.generateForApp': { app: group },
  'catalog.search': { query: 'orders' },
  'metadata.export': { format: 'csv' },
};

/** The least that the method accepts, with a page's limit. Undefined if it needs something that the cache lacks. */
const inputFor = (name: MethodName, { input }: Method) =>
  [{}, { entity: topic }, { topic }]
    .map((about) => ({ cluster: 'generated', limit: 100, ...about, ...INPUTS[name] }))
    .find((each) => input.safeParse(each).success);

async function measureWrite(work: string, write: () => Promise<unknown>): Promise<Row> {
  const { ms, waitMs } = await timeAndWait(write);
  return { work, figure: `${formatMs(ms)}; others wait ${formatMs(waitMs)}` };
}

async function measureRefresh(dataDir: string): Promise<Row> {
  const [store, survey] = [new Store(dataDir), generatedSurvey(HUGE, 1)];
  const target = { store, connection: 1, clusterId: CLUSTER_ID, time: new Date().toISOString() };
  return measureWrite('Saving a refresh of 50,000 topics, generated, of which a fifth have grown', () =>
    saveSurvey(target, survey),
  ).finally(() => store.close());
}

async function measureImport(dataDir: string, call: Call, engine: Engine): Promise<Row> {
  const path = join(dataDir, 'owners.csv');
  const lines = Array.from(
    { length: IMPORTED },
    (_, index) => `${topicName(HUGE.topics - 1 - index)},imported\n`,
  );
  writeFileSync(path, `entity,owner\n${lines.join('')}`);
  const file = engine.issueTicket({ access: 'read', path });
  const { digest } = await call('import.preview', { file });
  return measureWrite(`Importing ${formatCount(IMPORTED)} owners into it`, () =>
    call('import.apply', { file, digest }),
  );
}

async function measureReads(call: Call, engine: Engine): Promise<Row[]> {
  const reads = [];
  let untried = 0;
  for (const [name, method] of Object.entries(methods) as [MethodName, Method][]) {
    if (method.effect !== 'read' || UNRELATED.includes(name)) continue;
    const input = inputFor(name, method);
    const ask = () => engine.call(name, input as never);
    if (!input || !(await ask()).ok) {
      untried++;
      continue;
    }
    const againMs = await timeOf(ask);
    const changes = [{ field: 'description', value: `Edited before ${name}` }];
    await call('metadata.edit', { targets: [{ entity: topic }], changes, wait: false });
    reads.push({ name, againMs, ...(await timeAndWait(ask)) });
  }
  const slow = reads.filter(({ waitMs }) => waitMs > SLOW_MS).sort((a, b) => b.waitMs - a.waitMs);
  return [
    ...slow.map(({ name, ms, waitMs, againMs }) => ({
      work: `\`${name}\` on it, after an edit`,
      figure: `${formatMs(ms)}; others wait ${formatMs(waitMs)}`,
      baseline: `With no edit: ${formatMs(againMs)}`,
    })),
    { work: `The ${reads.length - slow.length} other reads`, figure: `Others wait under ${SLOW_MS} ms` },
    { work: `${untried} reads that need a broker, or what the cache lacks`, figure: 'Not measured' },
  ];
}

export async function measureCalls(cache: Caches): Promise<Row[]> {
  const dataDir = await cache('huge');
  say('Calling every read method…');
  const refresh = await measureRefresh(dataDir);
  return withEngine({ dataDir }, async (call, engine) => {
    await call('apps.register', { apps: generatedApps(HUGE, APPS), wait: false });
    const reads = await measureReads(call, engine);
    return [refresh, await measureImport(dataDir, call, engine), ...reads];
  });
}
