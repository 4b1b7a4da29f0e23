import { randomUUID } from 'node:crypto';
import type { produceMethods, produceStreams } from '../../../shared/contract/produce.ts';
import { attempt, fail } from '../../../shared/problem.ts';
import type { Capability } from '../capability.ts';
import type { Handlers, StreamHandlers } from '../context.ts';
import { Topic } from '../kafka/records/topic.ts';
import { failOnCluster, locate } from '../messages/locate.ts';
import type { Draft } from './draft.ts';

/** A page that is reloaded cannot say that it has lost its plan. */
const KEEP_PLAN_MS = 30 * 60_000;

export const produceCapability: Capability<typeof produceMethods, typeof produceStreams> = (
  context,
  { tickets },
) => {
  const drafts = new Map<string, Draft>();
  const running = new Map<string, AbortController>();

  const methods: Handlers<typeof produceMethods> = {
    async 'produce.describe'({ key, keyEncoding, valueEncoding, ...ref }) {
      const { sideEncoder, partitionOfKey } = await import('./index.ts');
      const { connection, name: topic } = locate(context, ref);
      const { partitions } = await Topic.open(context.connections.client(connection), topic);
      const keys = sideEncoder(
        context,
        connection,
        { topic, side: 'key', choice: keyEncoding },
        context.closing,
      );
      const values = sideEncoder(
        context,
        connection,
        { topic, side: 'value', choice: valueEncoding },
        context.closing,
      );
      const bytes = await attempt(() => keys.encode(key === undefined ? null : { text: key }));
      return {
        key: (await keys.open()).describe,
        value: (await values.open()).describe,
        partitionCount: partitions.length,
        partition: bytes.ok && bytes.value ? partitionOfKey(bytes.value, partitions.length) : null,
      };
    },
    'produce.stop'({ plan }) {
      drafts.delete(plan);
      running.get(plan)?.abort();
      return null;
    },
  };

  const streams: StreamHandlers<typeof produceStreams> = {
    async *'produce.plan'(request, signal) {
      const { Draft, draftInput, draftRedrive, draftResend, openTarget } = await import('./index.ts');
      const { connection, name, clusterId } = locate(context, request);
      const client = context.connections.client(connection);
      if (clusterId !== null && (await client.metadata([])).clusterId !== clusterId) failOnCluster(clusterId);
      const draft = new Draft(connection, { action: request.action, topic: name, detail: '' });
      const copying = { context, client, draft, source: name, signal };
      const steps =
        request.action === 'produce'
          ? draftInput(context, tickets, { draft, target: await openTarget(client, name) }, request, signal)
          : request.action === 'resend'
            ? draftResend(copying, request)
            : draftRedrive(copying, request);
      for await (const records of steps) yield { records, plan: null };
      // A read that was stopped just ends, and must not pass for the whole.
      signal.throwIfAborted();
      const id = randomUUID();
      drafts.set(id, draft);
      setTimeout(() => drafts.delete(id), KEEP_PLAN_MS).unref();
      yield { records: draft.records, plan: draft.toPlan(id) };
    },

    async *'produce.apply'({ cluster, plan }, signal) {
      const draft = drafts.get(plan);
      // The dispatcher has checked the mode of `cluster`, so the plan must be for that one.
      if (draft?.connection.key !== context.connections.choose(cluster).key)
        fail('no-plan', 'That preview has expired, or was written already.', 'Make a new one.');
      drafts.delete(plan);
      const stop = new AbortController();
      running.set(plan, stop);
      try {
        const { applyDraft } = await import('./index.ts');
        yield* applyDraft(context, draft, AbortSignal.any([signal, stop.signal]));
      } finally {
        running.delete(plan);
      }
    },
  };
  return { methods, streams };
};
