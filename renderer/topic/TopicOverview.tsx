import type { Found, TopicDetail } from '../../shared/contract/catalog.ts';
import { formatBytes, formatCount, plural } from '../../shared/format.ts';
import { Overview } from '../entity/EntityFrame.tsx';
import { Card, Property, Scroll, Section, Stat, Stats } from '../ui/layout.tsx';
import { Figure, Unknown } from '../ui/values.tsx';
import { configInWords } from '../../shared/wording/config.ts';
import { Consumers } from './Consumers.tsx';
import { DeclaredReaders } from './DeclaredReaders.tsx';
import { Retention } from './labels.tsx';
import { Writers } from './Writers.tsx';
import { Link } from '../ui/Link.tsx';

const KEY_CONFIGS = { 'min.insync.replicas': 'Min. in sync', 'max.message.bytes': 'Max. batch' };

export function TopicOverview({ entity, detail }: { entity: Found; detail: TopicDetail }) {
  const { topic, uuid, configs } = detail;
  const config = (wanted: string) => configs?.find(({ name }) => name === wanted);
  const sizeLimit = config('retention.bytes');
  const isSizeLimited = topic.cleanupPolicy?.includes('delete') && sizeLimit && Number(sizeLimit.value) >= 0;
  const details = (
    <>
      <Property label="Cleanup">{topic.cleanupPolicy ?? <Unknown />}</Property>
      {Object.entries(KEY_CONFIGS).map(([name, label]) => {
        const entry = config(name);
        return (
          <Property key={name} label={label}>
            {entry ? (configInWords(entry) ?? entry.value) : <Unknown />}
          </Property>
        );
      })}
      <Property label="UUID">{uuid ? <code className="truncate">{uuid}</code> : <Unknown />}</Property>
    </>
  );
  return (
    <Overview entity={entity} details={details}>
      <Scroll>
        <Stats>
          <Stat label="Records" note="at most, by offsets">
            <Figure value={topic.recordsAtMost} format={formatCount} />
          </Stat>
          <Stat label="Size" note="one copy">
            <Figure value={topic.sizeBytes} format={formatBytes} />
          </Stat>
          <Stat label="Partitions" note={`${plural(topic.replicationFactor, 'replica')} each`}>
            {formatCount(topic.partitions)}
          </Stat>
          <Stat label="Retention" note={isSizeLimited && `or ${configInWords(sizeLimit)} a partition`}>
            <Retention topic={topic} />
          </Stat>
        </Stats>
        <Section title="Who reads it">
          <Card>
            <Consumers detail={detail} maxRows={10} />
            <DeclaredReaders detail={detail} />
          </Card>
        </Section>
        <Section
          title="Who may write to it"
          aside={
            <Link
              to={{ page: 'topic', cluster: topic.cluster, name: topic.name, tab: 'producers' }}
              className="link text-link"
            >
              By ACL. See who is writing
            </Link>
          }
        >
          <Card>
            <Writers detail={detail} />
          </Card>
        </Section>
      </Scroll>
    </Overview>
  );
}
