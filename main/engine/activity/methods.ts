import type { Activity, activityMethods } from '../../../shared/contract/activity.ts';
import type { Capability } from '../capability.ts';

export const activityCapability: Capability<typeof activityMethods> = ({ store, connections }) => ({
  methods: {
    'activity.list'({ cluster = null, topic = null, action = null, limit = -1 }) {
      // Kafka's id also finds what was done before the connection was renamed.
      const clusterId = cluster === null ? null : connections.choose(cluster).clusterId;
      return store
        .all<Omit<Activity, 'fields'> & { fields: string }>(
          `SELECT id, time, user, cluster, cluster_id AS clusterId, action, topic, fields, detail, outcome FROM activity
         WHERE (@cluster IS NULL OR cluster = @cluster OR cluster_id = @clusterId)
           AND (@topic IS NULL OR topic = @topic) AND (@action IS NULL OR action = @action)
         ORDER BY seq DESC LIMIT @limit`,
          { cluster, clusterId, topic, action, limit },
        )
        .map((row) => ({ ...row, fields: JSON.parse(row.fields) as string[] }));
    },
  },
});
