import { Admin } from '@platformatic/kafka';
import { aclEntries } from '../../kafka/acl.ts';
import { until } from '../../kafka/until.ts';
import type { Settings } from '../settings.ts';
import { quotas, rights } from '../shop/access.ts';
import { topics } from '../shop/topics.ts';
import type { Quota, Reader } from '../shop/types.ts';
import { kafkaAs, platformaticOptions } from './clients.ts';
import { behindMs } from './history.ts';

const ADMIN = { user: 'admin', clientId: 'sandbox-setup' };
const LATEST = -1n;
const READ_UNCOMMITTED = 0;

const quotaEntry = ({ user, clientId, limits }: Quota) => ({
  entities: [
    ...(user === undefined ? [] : [{ entityType: 'user' as const, entityName: user }]),
    ...(clientId === undefined ? [] : [{ entityType: 'client-id' as const, entityName: clientId }]),
  ],
  ops: Object.entries(limits).map(([key, value]) => ({
    key: key as keyof Quota['limits'],
    value,
    remove: false as const,
  })),
});

/** What the shop's administrator does before the applications start. Every step can be repeated. */
export async function connectAdministrator(settings: Settings) {
  const admin = kafkaAs(settings, ADMIN).admin();
  const modernAdmin = new Admin(platformaticOptions(settings, ADMIN));
  await admin.connect();

  /** Topics come last: the broker applies changes in order, so once they show, the ACLs hold too. */
  async function provision() {
    await admin.createAcls({ acl: Object.entries(rights).flatMap(([user, own]) => aclEntries(user, own)) });
    await modernAdmin.alterClientQuotas({ entries: quotas.map(quotaEntry) });
    const existing = await admin.listTopics();
    const missing = Object.entries(topics)
      .filter(([topic]) => !existing.includes(topic))
      .map(([topic, { partitions, config = {} }]) => ({
        topic,
        numPartitions: partitions,
        configEntries: Object.entries(config).map(([name, value]) => ({ name, value: String(value) })),
      }));
    if (missing.length === 0) return;
    await admin.createTopics({ topics: missing, waitForLeaders: false, timeout: 30_000 });
    // A kafkajs producer loses its sequence numbers if only some partitions of a request are ready.
    await until('the topics to appear', () => admin.fetchTopicMetadata({ topics: Object.keys(topics) }));
    const leaders = missing.map(({ topic }) =>
      until(`${topic} to have leaders`, () => admin.fetchTopicOffsets(topic)),
    );
    await Promise.all(leaders);
  }

  /** kafkajs gives the last stable offset, which trails a transaction that has only just committed. */
  async function endOffsets(name: string) {
    const length = topics[name]?.partitions ?? 0;
    const partitions = Array.from({ length }, (_, partitionIndex) => ({ partitionIndex, timestamp: LATEST }));
    const listed = await modernAdmin.listOffsets({
      topics: [{ name, partitions }],
      isolationLevel: READ_UNCOMMITTED,
    });
    return listed.flatMap((topic) =>
      topic.partitions.map(({ partitionIndex, offset }) => ({ partition: partitionIndex, offset })),
    );
  }

  /** Commits the offsets that a reader would have reached by `timeMs`. */
  async function placeGroup(reader: Reader, timeMs: number) {
    const positions = Object.keys(reader.on).map(async (name) => {
      // A search by time would stop at the first transaction marker, which is not back-dated.
      const offsets = reader.behindMinutes
        ? await admin.fetchTopicOffsetsByTimestamp(name, timeMs - behindMs(reader))
        : await endOffsets(name);
      return { name, partitionOffsets: offsets.map((each) => ({ ...each, offset: BigInt(each.offset) })) };
    });
    const request = { groupId: reader.group, topics: await Promise.all(positions) };
    // The broker refuses while members of a crashed shop have yet to time out.
    await until(`the offsets of ${reader.group} to be set`, () =>
      modernAdmin.alterConsumerGroupOffsets(request).then(() => true),
    );
  }

  /** After a restart the broker serves clients before it has loaded their groups. */
  const groupIsLoaded = ({ group }: Reader) =>
    until(`${group} to be loaded`, () => admin.fetchOffsets({ groupId: group }));

  /** kafkajs can describe only a classic group. */
  async function isSettled({ group, members = 1, protocol, abandoned }: Reader) {
    if (protocol === 'consumer') return true;
    const [found] = (await admin.describeGroups([group])).groups;
    return abandoned
      ? found?.state === 'Empty'
      : found?.state === 'Stable' && found.members.length === members;
  }

  const close = () => Promise.all([admin.disconnect(), modernAdmin.close()]);
  return { provision, placeGroup, groupIsLoaded, isSettled, close };
}
