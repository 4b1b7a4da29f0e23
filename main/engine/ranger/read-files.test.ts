import { expect, test } from 'vitest';
import { shopWith, ticketFor } from '../../../tests/support/lineage.ts';
import { shopRanger } from '../../../tests/support/ranger-policies.ts';
import { TagStore } from '../../../tests/support/ranger-tags.ts';
import { Store } from '../store/store.ts';
import { readFiles } from './read-files.ts';

const { prod_kafka: policies, tags: tagPolicies } = shopRanger().policies!;
const POLICIES = {
  serviceName: 'prod_kafka',
  policies,
  tagPolicies: { serviceName: 'tags', policies: tagPolicies },
};

test("a plugin's files are imported one by one, and each ends a doubt", async () => {
  const laptop = await shopWith(['customers']);
  const store = new TagStore();
  store.tagsync('replace', { customers: [{ type: 'PII' }] });
  const answerAfter = async (file: object, encoding: BufferEncoding = 'utf8') => {
    const bytes = Buffer.from(`\uFEFF${JSON.stringify(file)}`, encoding);
    await laptop.call('ranger.import', { files: [ticketFor(laptop, bytes)] });
    const asked = { principal: 'dpo', operation: 'read', resourceName: 'customers', groups: ['legal'] };
    const { allowed, unseen } = await laptop.call('access.check', asked);
    return allowed ?? unseen.join();
  };
  expect(await answerAfter(POLICIES)).toContain('tags have not been read');
  expect(await answerAfter(store.download('prod_kafka'), 'utf16le')).toBe(
    'The members of the role privacy have not been read.',
  );
  expect(await answerAfter({ rangerRoles: [{ name: 'privacy', groups: [{ name: 'legal' }] }] })).toBe(true);
  expect(await answerAfter(POLICIES)).toBe(true);
});

test('answers by an old policy file say so, until that file itself is imported again', async () => {
  const laptop = await shopWith(['orders']);
  const imported = (file: object) =>
    laptop.call('ranger.import', { files: [ticketFor(laptop, JSON.stringify(file))] });
  await imported(POLICIES);
  const store = new Store(laptop.dataDir);
  store.run("UPDATE rangers SET read_at = strftime('%FT%TZ', read_at, '-980 hours')");
  store.close();
  const doubt = "Ranger's policies may have changed in the 40 days since their file was imported.";
  expect((await imported({ serviceName: 'prod_kafka', tagVersion: 1 })).doubts).toEqual([doubt]);
  expect(
    await laptop.call('access.check', { principal: 'billing', operation: 'read', resourceName: 'orders' }),
  ).toMatchObject({ allowed: true, unseen: [doubt] });
  await laptop.call('apps.register', {
    apps: [{ name: 'billing', principals: ['billing'], outputs: ['orders'] }],
  });
  expect((await laptop.call('access.audit', {})).findings).toContainEqual(
    expect.objectContaining({ severity: 'warning', title: 'billing may lack rights that it needs' }),
  );
  expect((await imported(POLICIES)).doubts).toEqual([]);
});

test.each([
  [['{"policies": ['], /not valid JSON/],
  [[{ metaDataInfo: {}, policies }], /an export/],
  [[{ ...POLICIES, serviceDef: { name: 'hive' } }], /policies of hive/],
  [
    [{ ...POLICIES, policies: [{ id: 1, policyItems: [{ users: 'ana' }] }] }],
    /policies\.0\.policyItems\.0\.users/,
  ],
  [[{ ...POLICIES, policyDeltas: [{}] }], /only the latest changes/],
  [[POLICIES, { serviceName: 'other', tagVersion: 1 }], /tags of other/],
  [[{ serviceName: 'prod_kafka', tagVersion: 1 }], /No policy file/],
  [[POLICIES, POLICIES], /both hold policies/],
  [[[1, 2]], /holds none of/],
])('a file that would give wrong answers is refused: %#', (contents, message) => {
  const files = contents.map((each) => ({
    name: 'f',
    text: typeof each === 'string' ? each : JSON.stringify(each),
  }));
  expect(() => readFiles(files, null)).toThrow(message);
});
