import { tagField } from '../../shared/metadata/fields.ts';
import { canonicalId, kafkaId } from '../../shared/ids.ts';
import { useClusters } from '../clusters/store.ts';
import { edit } from '../metadata/edit.ts';

/** Tags a field for the whole team. `path` is as in a field's id, such as `value.items[].sku`. */
export function markSensitive(cluster: string, topic: string, path: string): Promise<boolean> {
  const clusterId = useClusters.getState().clusters?.find(({ name }) => name === cluster)?.clusterId;
  const name = `${topic}#${path.replace(/\[\d+\]/g, '[]')}`;
  // An id also serves for a topic that is newer than the last refresh.
  const id = clusterId && canonicalId(kafkaId(clusterId, 'topic', topic) + name.slice(topic.length));
  return edit([{ id: id || name, kind: 'field', name, cluster }], {
    field: tagField('sensitive'),
    value: true,
  });
}
