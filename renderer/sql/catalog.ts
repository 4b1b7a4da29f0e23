import type { TopicFields } from '../../shared/contract/schemas.ts';
import type { Reply } from '../../shared/problem.ts';
import { api } from '../api/client.ts';
import type { Catalog } from './suggestions.ts';

const samples = new Map<string, Promise<Reply<TopicFields>>>();

/** What the cache knows of a cluster. A topic whose fields are unknown is sampled, once. */
export function catalogOf(cluster: string | undefined): Catalog {
  async function topics() {
    const reply = await api.call('topics.list', { cluster });
    return reply.ok ? reply.value.rows.map(({ name }) => name) : [];
  }
  async function fields(topic: string, wait: boolean) {
    const reply = await api.call('fields.list', { cluster, topic });
    if (!reply.ok) return [];
    if (reply.value.fields.length > 0 || reply.value.sample) return reply.value.fields;
    const key = JSON.stringify([cluster, topic]);
    // Half a name is no topic to ask a broker about.
    if (!samples.has(key) && (await topics()).includes(topic) && !samples.has(key))
      samples.set(key, api.call('fields.sample', { cluster, topic }));
    const sampled = wait ? await samples.get(key) : undefined;
    return sampled?.ok ? sampled.value.fields : [];
  }
  return { topics, fields };
}
