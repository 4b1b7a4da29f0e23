import { api } from '../api/client.ts';
import type { Catalog } from './suggestions.ts';

/** A sample must not hold up the list for longer. It is there for the next keystroke. */
const SAMPLE_WAIT_MS = 1500;
const samples = new Map<string, Promise<unknown>>();

/** What the cache knows of a cluster. A topic whose fields are unknown is sampled, once. */
export function catalogOf(cluster: string | undefined): Catalog {
  async function topics() {
    const reply = await api.call('topics.list', { cluster });
    return reply.ok ? reply.value.rows.map(({ name }) => name) : [];
  }
  async function fields(topic: string, maySample = true): ReturnType<Catalog['fields']> {
    const reply = await api.call('fields.list', { cluster, topic });
    if (!reply.ok) return [];
    if (reply.value.fields.length > 0 || reply.value.sample || !maySample) return reply.value.fields;
    const key = JSON.stringify([cluster, topic]);
    if (!samples.has(key)) {
      // Half a name is no topic to ask a broker about.
      if (!(await topics()).includes(topic)) return [];
      const waited = new Promise((resolve) => setTimeout(resolve, SAMPLE_WAIT_MS));
      samples.set(key, Promise.race([api.call('fields.sample', { cluster, topic }), waited]));
    }
    await samples.get(key);
    return fields(topic, false);
  }
  return { topics, fields };
}
