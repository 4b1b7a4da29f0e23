import type { flinkMethods } from '../../../shared/contract/flink.ts';
import { subjectOf } from '../audit/subject.ts';
import type { Capability } from '../capability.ts';
import type { Connection } from '../clusters/connections.ts';
import { openExportFile } from '../export/file.ts';
import { chooseJob, removeJob, savedScript, saveJob } from './saved.ts';
import { listJobs } from './views.ts';
import { checkHere, watchForTeam } from './watch.ts';

const ROUND_MS = 15_000;
const UNTIL_REACHED_MS = 2000;

// The detectors and the SQL compiler are large, and most commands need neither.
const generator = () => import('./generate.ts');

export const flinkCapability: Capability<typeof flinkMethods> = (context, services) => {
  const { connections, closing } = context;
  const publish = (connection: Connection) =>
    services.courier.exchange(connections.governanceHost(connection).key);
  const jobsOf = (cluster: string | undefined) =>
    connections.select(cluster).flatMap((each) => listJobs(context, each));

  async function check(connection: Connection, signal: AbortSignal): Promise<void> {
    if (await checkHere(context, connection, signal)) await publish(connection);
  }

  function scriptOf(cluster: string | undefined, name: string) {
    const connection = subjectOf(context, cluster);
    return savedScript(context, connection, chooseJob(context, connection, name));
  }

  return {
    afterSync: check,
    keeper:
      ({ key }, signal) =>
      async () => {
        const connection = connections.byKey(key);
        if (!connection || connection.workspace === null) return UNTIL_REACHED_MS;
        await watchForTeam(context, services, connection, signal);
        if (!signal.aborted) await check(connection, signal);
        return ROUND_MS;
      },
    methods: {
      'flink.jobs': ({ cluster }) => jobsOf(cluster),
      async 'flink.check'({ cluster }) {
        for (const connection of connections.select(cluster)) await check(connection, closing);
        return jobsOf(cluster);
      },
      async 'flink.preview'({ cluster, spec }) {
        const { caughtUp, generate } = await generator();
        return (await generate(context, await caughtUp(context, cluster), spec)).script;
      },
      async 'flink.create'({ cluster, ...order }) {
        const { caughtUp, generate } = await generator();
        const connection = await caughtUp(context, cluster);
        const made = await generate(context, connection, order.spec);
        saveJob(context, connection, made, order);
        await publish(connection);
        return made.script;
      },
      'flink.script': ({ cluster, name }) => scriptOf(cluster, name),
      async 'flink.save'({ cluster, name, ticket }) {
        const text =
          name === undefined
            ? (await import('./functions.ts')).functionsSource()
            : scriptOf(cluster, name).sql;
        const file = await openExportFile(services.tickets.toWrite(ticket));
        await file
          .write(text)
          .then(() => file.keep())
          .finally(() => file.discard());
        return null;
      },
      async 'flink.remove'({ cluster, name }) {
        const connection = subjectOf(context, cluster);
        removeJob(context, connection, chooseJob(context, connection, name));
        await publish(connection);
        return null;
      },
    },
  };
};
