// Ranger's own policy engine and tag classes judge Headwater's.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Evaluator } from '../../main/engine/ranger/policy/evaluator.ts';
import { importOf, mergeTags } from '../../main/engine/ranger/push/merge.ts';
import { readFiles } from '../../main/engine/ranger/read-files.ts';
import { ServiceTags } from '../../main/engine/ranger/wire.ts';
import { runTool } from '../../scripts/setup/boot/exec.js';
import { EXE } from '../../scripts/setup/boot/paths.js';
import { ensureJava, javaHomeOf } from '../../scripts/setup/java.ts';
import { ensureRanger, RANGER_JAR } from '../../scripts/setup/ranger.ts';
import { rangerScenes } from '../support/ranger-scenes.ts';
import { TagStore } from '../support/ranger-tags.ts';
import { scratchDir } from '../support/scratch.ts';

const SEED = Number(process.env.HEADWATER_TEST_SEED ?? 1);
const SCENES = 400;

async function judge(task: 'decide' | 'tags', cases: object[]): Promise<any[]> {
  const file = join(scratchDir(), 'cases.jsonl');
  writeFileSync(file, cases.map((each) => JSON.stringify(each)).join('\n'));
  const source = join(import.meta.dirname, '../support/java/RangerJudge.java');
  const classes = join(await ensureRanger(), '*');
  const { stdout } = await runTool(await ensureJava(), [
    '-XX:TieredStopAtLevel=1',
    '-cp',
    classes,
    source,
    task,
    file,
  ]);
  return stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as unknown);
}

async function stockDefinitions() {
  const cwd = scratchDir();
  const paths = ['kafka', 'tag'].map((name) => `service-defs/ranger-servicedef-${name}.json`);
  const jar = join(javaHomeOf(await ensureJava()), 'bin', `jar${EXE}`);
  await runTool(jar, ['xf', join(await ensureRanger(), RANGER_JAR), ...paths], { cwd });
  const [kafka, tag] = paths.map((path) => JSON.parse(readFileSync(join(cwd, path), 'utf8')) as object);
  return { kafka: kafka!, tag: tag! };
}

test("on random policies, each answer is that of Ranger's engine, also with parts of them unread", async () => {
  const scenes = await rangerScenes(SEED, SCENES, await stockDefinitions());
  const verdicts = await judge('decide', scenes);
  const tally = {
    allowed: 0,
    denied: 0,
    noPolicy: 0,
    byTag: 0,
    byOverride: 0,
    inZone: 0,
    unknown: 0,
    sureWithGaps: 0,
  };
  for (const [at, { requests, ...files }] of scenes.entries()) {
    const snapshot = readFiles(
      Object.entries(files).map(([name, json]) => ({ name, text: JSON.stringify(json) })),
      null,
    );
    const whole = new Evaluator(snapshot);
    // The stock definitions, which Headwater assumes where Ranger shows none, are judged here too.
    const partial = new Evaluator({
      ...snapshot,
      definition: null,
      tagDefinition: null,
      ...[{ taggings: null }, { roles: null }, {}][at % 3],
    });
    for (const [index, { key, name, user, groups, ...rest }] of requests.entries()) {
      const theirs = verdicts[at][index] as { allowed: boolean; policy: number };
      const where = `scene ${at}, request ${index}`;
      const guarded = partial.decide(
        { key, name },
        { ...rest, caller: { user, groups: at % 2 ? groups : null } },
      );
      if (typeof guarded.allowed === 'boolean') {
        expect(guarded.allowed, where).toBe(theirs.allowed);
        tally.sureWithGaps++;
      }
      const { allowed, deciding } = whole.decide({ key, name }, { ...rest, caller: { user, groups } });
      if (typeof allowed !== 'boolean') {
        expect(allowed.join(), where).toContain('depends on the order');
        tally.unknown++;
        continue;
      }
      expect(allowed, where).toBe(theirs.allowed);
      expect(deciding.length > 0 ? deciding.map(({ ref }) => ref.id) : [-1], where).toContain(theirs.policy);
      const ref = deciding[0]?.ref;
      tally[allowed ? 'allowed' : ref ? 'denied' : 'noPolicy']++;
      tally.byTag += Number(ref?.kind === 'tag');
      tally.byOverride += Number(ref?.overrides === true);
      tally.inZone += Number(Boolean(ref?.zone));
    }
  }
  const { unknown, ...kinds } = tally;
  for (const [kind, count] of Object.entries(kinds)) expect(count, kind).toBeGreaterThan(100);
  expect(unknown).toBeLessThan(SCENES * 80 * 0.005);
}, 240_000);

test("Ranger's ServiceTags understands every field of a push, and takes its resource for Tagsync's", async () => {
  const store = new TagStore();
  const validityPeriods = [{ startTime: '2026/01/01 00:00:00', timeZone: 'UTC' }];
  store.tagsync('replace', { orders: [{ type: 'Gold', attributes: { level: '3' }, validityPeriods }] });
  const tags = new Map([
    ['cards', ['PCI']],
    ['orders', ['PII']],
  ]);
  const updates = mergeTags(ServiceTags.parse(store.download('prod_kafka')), {
    mark: 'm',
    tags,
    removes: () => true,
  });
  const push = JSON.parse(JSON.stringify(importOf('prod_kafka', updates))) as object;
  const tagsyncs = {
    serviceResources: [{ resourceElements: { topic: { values: ['cards'], isRecursive: true } } }],
  };
  const [ours, theirs] = await judge('tags', [push, tagsyncs]);
  expect(ours.understood).toMatchObject(push);
  expect(ours.understood.tags).toMatchObject({
    0: { type: 'PCI' },
    1: { type: 'Gold', validityPeriods },
    2: { type: 'PII' },
  });
  expect(ours.signatures[0]).toBe(theirs.signatures[0]);
}, 120_000);
