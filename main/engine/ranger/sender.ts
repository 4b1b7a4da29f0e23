import { TAG_PREFIX } from '../../../shared/metadata/fields.ts';
import type { RangerDestination } from '../../../shared/service/destinations/ranger.ts';
import type { SenderKind } from '../destinations/sender.ts';
import { sourceNameOf } from '../evidence/observation.ts';
import { configuredClient } from './client.ts';
import { applyPush, planPush, readTarget } from './push/push.ts';
import { topicOf } from './push/wanted.ts';
import { SOURCE_PREFIX } from './teams.ts';

export const rangerSender: SenderKind<RangerDestination> = (settings, { context, connection, covers }) => {
  const warned = new Set<string>();

  async function push(signal: AbortSignal, topics?: string[]): Promise<void> {
    const client = configuredClient(settings, signal);
    // The tag policies are read each time: a new one may make a tag grant access.
    const target = await readTarget(client, settings.service);
    const { tags, fieldTags } = settings;
    const planned = await planPush(context.store, connection, client, target, {
      tags,
      fieldTags,
      topics,
      covers,
    });
    await applyPush(client, planned);
    const about = { workspace: connection.name, destination: settings.name };
    const { changes, warnings } = planned.plan;
    if (changes.length > 0)
      context.serving?.log.info({ ...about, changes: changes.length }, 'Pushed tags to Ranger');
    for (const warning of warnings.filter((each) => !warned.has(each))) {
      warned.add(warning);
      context.serving?.log.warn(about, warning);
    }
  }

  return {
    batchSize: 2000,
    wants: ({ subject, field, source }) =>
      subject !== null &&
      topicOf(connection, subject) !== null &&
      (field?.startsWith(TAG_PREFIX) ?? true) &&
      !sourceNameOf(source).startsWith(SOURCE_PREFIX),
    send: ({ subjects }, signal) =>
      push(signal, [...new Set(subjects.flatMap((subject) => topicOf(connection, subject) ?? []))]),
    mirror: { everyMs: settings.everySeconds * 1000, sync: (signal) => push(signal) },
  };
};
