// What the window and the CLI both say before a connection is tied to another cluster.
import type { Replacement } from '../contract/clusters.ts';
import { plural } from '../format.ts';

export function adoptionEffects({ unpublishedEdits, guests }: Replacement): string[] {
  return [
    'The settings, the mode, alert rules and the servers beside it stay. The cache, histories, incidents, scheduled checks, approvals and inbox dismissals are dropped.',
    'The old cluster’s owners, tags and masks do not apply to the new one. This computer keeps them, in case the old one comes back.',
    unpublishedEdits > 0 &&
      `Kept too, and not sent to the new cluster: ${plural(unpublishedEdits, 'unpublished edit')}.`,
    guests.length > 0 &&
      `The governance topic of ${guests.join(', ')} is on the old cluster, so its owners, tags and masks start afresh too.`,
  ].filter((effect) => effect !== false);
}
