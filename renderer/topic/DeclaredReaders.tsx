import type { TopicDetail } from '../../shared/contract/catalog.ts';
import { useQuery } from '../api/use-query.ts';
import { EntityLink } from '../catalog/links.tsx';
import './topic.css';

/** An application may read without a group, as a Flink job does, or be stopped for now. */
export function DeclaredReaders({ detail: { topic, consumers } }: { detail: TopicDetail }) {
  const seen = new Set(consumers.map(({ name }) => name));
  const apps = useQuery(
    'apps.list',
    { cluster: topic.cluster, input: topic.name },
    { costly: true },
  ).data?.filter(({ groups }) => !groups.some((group) => seen.has(group)));
  if (!apps?.length) return null;
  return (
    <p className="footnote declared-readers">
      Applications that have it as an input:
      {apps.map((app) => (
        <EntityLink key={app.id} entity={app} withIcon />
      ))}
    </p>
  );
}
