import { api as deleteGroupsV1 } from '@kafka-codecs/apis/admin/delete-groups-v1.js';
import { api as deleteGroupsV2 } from '@kafka-codecs/apis/admin/delete-groups-v2.js';
import { api as offsetDeleteV0 } from '@kafka-codecs/apis/admin/offset-delete-v0.js';
import { api as offsetCommitV5 } from '@kafka-codecs/apis/consumer/offset-commit-v5.js';
import { api as offsetCommitV8 } from '@kafka-codecs/apis/consumer/offset-commit-v8.js';
import { api as offsetCommitV9 } from '@kafka-codecs/apis/consumer/offset-commit-v9.js';
import { setTimeout as sleep } from 'node:timers/promises';
import { ProblemError } from '../../../../shared/problem.ts';
import { defineRequest } from '../bridge.ts';
import type { KafkaClient } from '../client.ts';
import { kafkaProblem } from '../codes.ts';
import { readGroups, type DiscoveredGroup } from '../groups.ts';
import { FindCoordinator } from '../requests.ts';
import { assertAccepted } from './answers.ts';

export const OffsetCommit = defineRequest(
  'OffsetCommit',
  'writes',
  offsetCommitV9,
  offsetCommitV8,
  offsetCommitV5,
);
const OffsetDelete = defineRequest('OffsetDelete', 'writes', offsetDeleteV0);
const DeleteGroups = defineRequest('DeleteGroups', 'writes', deleteGroupsV2, deleteGroupsV1);

const KEY_TYPES = { group: 0, 'transactional id': 1 };
const COORDINATOR_NOT_AVAILABLE = 15;

export async function coordinatorOf(
  client: KafkaClient,
  type: keyof typeof KEY_TYPES,
  name: string,
): Promise<number> {
  for (let tries = 0; ; tries++) {
    const [found] = (await client.send('any', FindCoordinator, KEY_TYPES[type], [name])).coordinators;
    const { errorCode = COORDINATOR_NOT_AVAILABLE, nodeId = -1 } = found ?? {};
    if (errorCode === 0) return nodeId;
    if (errorCode !== COORDINATOR_NOT_AVAILABLE || tries === 20)
      throw new ProblemError(
        kafkaProblem(errorCode, {
          action: `find the coordinator of ${name}`,
          right: `DESCRIBE on ${type} ${name}`,
        }),
      );
    await sleep(250);
  }
}

/** Null if it does not exist. A group whose members or commits cannot be read is a failure. */
export async function describeGroup(client: KafkaClient, name: string): Promise<DiscoveredGroup | null> {
  const [group = null] = await readGroups(client, await coordinatorOf(client, 'group', name), name);
  if (group?.problem) throw new ProblemError(group.problem);
  return group;
}

export interface Position {
  topic: string;
  partition: number;
  /** Null for no commit. */
  offset: bigint | null;
}

const byTopic = <Entry>(positions: Position[], entryOf: (position: Position) => Entry) =>
  [...Map.groupBy(positions, ({ topic }) => topic)].map(([name, own]) => ({
    name,
    partitions: own.map(entryOf),
  }));

/** It commits as no member, which the coordinator refuses while the group has any. */
export async function setOffsets(client: KafkaClient, group: string, positions: Position[]): Promise<void> {
  const coordinator = await coordinatorOf(client, 'group', group);
  const { set = [], clear = [] } = Object.groupBy(positions, ({ offset }) =>
    offset === null ? 'clear' : 'set',
  );
  if (set.length > 0) {
    const topics = byTopic(set, ({ partition, offset }) => ({
      partitionIndex: partition,
      committedOffset: offset ?? 0n,
      committedLeaderEpoch: -1,
      committedMetadata: '',
    }));
    const answer = await client.send(coordinator, OffsetCommit, group, -1, '', null, topics);
    assertAccepted(
      answer.topics.flatMap(({ partitions }) => partitions),
      { action: `set the offsets of ${group}`, right: `READ on group ${group} and on its topics` },
    );
  }
  if (clear.length > 0) {
    const answer = await client.send(
      coordinator,
      OffsetDelete,
      group,
      byTopic(clear, ({ partition }) => ({ partitionIndex: partition })),
    );
    assertAccepted([answer, ...answer.topics.flatMap(({ partitions }) => partitions)], {
      action: `delete offsets of ${group}`,
      right: `DELETE on group ${group} and READ on its topics`,
    });
  }
}

export async function deleteGroup(client: KafkaClient, group: string): Promise<void> {
  const { results } = await client.send(await coordinatorOf(client, 'group', group), DeleteGroups, [group]);
  assertAccepted(results, { action: `delete ${group}`, right: `DELETE on group ${group}` });
}
