import { MAX_BATCH_EVENTS, type intakeMethods } from '../../../shared/contract/intake.ts';
import { formatCount } from '../../../shared/format.ts';
import { attempt, fail, ProblemError } from '../../../shared/problem.ts';
import type { Capability } from '../capability.ts';
import { wasReadWhole } from '../governance/position.ts';
import { draftsOf } from './incoming.ts';

const READ_WAITS_MS = 3000;

export const intakeCapability: Capability<typeof intakeMethods> = (context, { intake }) => ({
  methods: {
    async 'intake.events'({ from, events }) {
      if (events.length > MAX_BATCH_EVENTS)
        fail(
          'too-large',
          `A batch holds at most ${formatCount(MAX_BATCH_EVENTS)} events.`,
          'Send it in parts.',
        );
      const { connection } = await intake.reach(from.cluster);
      const submitted = await intake.submit(from, events, await draftsOf(context, connection, events));
      const written = submitted.events.filter(({ outcome }) => outcome === 'written').length;
      context.serving?.measure(
        'events_ingested_total',
        { workspace: connection.name, route: 'events' },
        written,
      );
      return submitted;
    },
    async 'intake.caughtUp'({ cluster }) {
      const reply = await attempt(() => intake.catchUp(cluster, READ_WAITS_MS));
      if (reply.ok) return { current: true };
      const { workspace } = context.connections.choose(cluster);
      if (!wasReadWhole(context.store, workspace))
        throw new ProblemError({ ...reply.problem, retriable: true });
      return { current: false };
    },
  },
});
