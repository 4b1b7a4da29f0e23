import { z } from 'zod';
import { Activity } from '../../../shared/contract/activity.ts';
import type { ChangeRecord } from '../../../shared/contract/changes.ts';
import { displayTime, MAX_RECORD_BYTES, sortableTime } from '../governance/events.ts';

export const ACTIVITY_TYPE = 'headwater.activity.v1';

const Text = z.string().nullable().catch(null);

/** Any program may write one, so whatever is missing or odd is unknown, and hides nothing else. */
const ActivityEvent = z.object({
  id: z.string(),
  source: z.string(),
  time: z.string().transform(sortableTime).pipe(z.string()).transform(displayTime),
  data: z.object({
    action: z.string(),
    clusterId: Text,
    topic: Text,
    detail: z.string().catch(''),
    outcome: Activity.shape.outcome.catch('started'),
    undoes: Text,
    steps: z
      .array(
        z.object({
          what: z.string(),
          before: Text,
          after: Text,
          confirmed: z.boolean().nullable().catch(null),
        }),
      )
      .catch([]),
  }),
});

type Data = Omit<z.infer<typeof ActivityEvent>['data'], 'steps'> & Pick<ChangeRecord, 'steps'>;

export const parseActivity = (record: string) => ActivityEvent.safeParse(JSON.parse(record)).data ?? null;

/** A diff too long for one record loses its end, and says how much. */
export function activityRecord(
  envelope: { id: string; source: string; time: string; subject: string },
  data: Data,
  keepsValues: boolean,
): string {
  const shown = (value: string | null) => (keepsValues && value !== null ? '(not shared)' : value);
  const all = data.steps.map(({ what, before, after, confirmed }) => ({
    what,
    before: shown(before),
    after: shown(after),
    confirmed,
  }));
  for (let count = all.length; ; count >>= 1) {
    const cut = {
      ...data,
      steps: all.slice(0, count),
      ...(count < all.length && { omittedSteps: all.length - count }),
    };
    const record = JSON.stringify({ specversion: '1.0', ...envelope, type: ACTIVITY_TYPE, data: cut });
    if (count === 0 || Buffer.byteLength(record) <= MAX_RECORD_BYTES) return record;
  }
}
