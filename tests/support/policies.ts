import { stringify } from 'yaml';
import type { Basis } from '../../shared/contract/policies.ts';
import { tagField } from '../../shared/metadata/fields.ts';
import { kafkaId } from '../../shared/ids.ts';
import type { ActionName } from '../../shared/policies/actions.ts';
import { testBroker, unique } from './broker.ts';
import { operatorOf } from './changes.ts';
import type { Laptop } from './laptop.ts';

interface Terms {
  patterns?: string[];
  automatic?: boolean;
}

export interface PolicyFields {
  name?: string;
  tag: string;
  do: ActionName;
  with?: unknown;
}

export const policyText = ({ name, tag, ...rest }: PolicyFields): string =>
  stringify({ name, when: { tag }, ...rest });

/** Short forms of the methods on one policy, through the connection `test`. */
export function policyOn(laptop: Laptop, name: string) {
  const get = () => laptop.call('policies.get', { name });
  const plan = (of?: Basis) => laptop.call('policies.plan', { name, of });
  return {
    name,
    get,
    plan,
    approve: async (terms: Terms = {}) =>
      laptop.call('policies.approve', {
        name,
        fingerprint: (await get()).offer?.fingerprint ?? '',
        ...terms,
      }),
    /** Applies each change that waits, and gives their records. */
    async apply(of?: Basis) {
      const records = [];
      for (const each of (await plan(of)).plans) records.push(await operatorOf(laptop).apply(each));
      return records;
    },
    /** Runs it once, and gives what it logged. */
    run: (signal = new AbortController().signal) =>
      Array.fromAsync(laptop.engine.stream('policies.run', { name }, signal)),
  };
}

/** Its scope is what has the tag now, and the patterns of `terms`. */
export async function approvedPolicy(
  laptop: Laptop,
  { name = unique('policy'), ...fields }: PolicyFields,
  terms: Terms = {},
) {
  await laptop.call('policies.save', { text: policyText({ name, ...fields }) });
  const policy = policyOn(laptop, name);
  await policy.approve(terms);
  return policy;
}

/** On the test broker. The topic need not exist. */
export const topicId = (name: string): string => kafkaId(testBroker().clusterId, 'topic', name);

export async function setTag(laptop: Laptop, tag: string, value: boolean, ...entities: string[]) {
  const [cluster] = await laptop.call('clusters.list', {});
  if (cluster?.clusterId === null) await laptop.call('governance.exchange', { cluster: 'test' });
  return laptop.call('metadata.edit', {
    targets: entities.map((entity) => ({ cluster: 'test', entity })),
    changes: [{ field: tagField(tag), value }],
  });
}
