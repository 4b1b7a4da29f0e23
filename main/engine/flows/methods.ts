import type { Flow, flowMethods, flowStreams } from '../../../shared/contract/flows.ts';
import { edgeField } from '../../../shared/metadata/evidence-fields.ts';
import { parseId } from '../../../shared/ids.ts';
import { attempt, fail, type Problem } from '../../../shared/problem.ts';
import { requireApp } from '../apps/detail.ts';
import { subjectOf } from '../audit/subject.ts';
import type { Capability } from '../capability.ts';
import { resolveEntity } from '../catalog/entities.ts';
import { recordSightings } from '../evidence/sightings.ts';
import { Statement } from '../evidence/statement.ts';
import { publisher } from '../governance/publisher.ts';
import { flowOf, runsThrough } from '../lineage/flow.ts';
import { isCurrent, loadLandscape, pairKey } from '../lineage/landscape.ts';
import { withNeighbours } from '../lineage/neighbours.ts';
import { readDecoded } from '../schemas/read-sample.ts';
import { compareSamples, marker, type Marks } from './compare.ts';
import { valuesOf } from './values.ts';

const MAX_PAIRS = 5000;
const SAMPLE = { records: 1000, timeoutMs: 20_000 };
const STATES: Flow['state'][] = ['feeds', 'possible', 'ruled-out'];

const datasetOf = (field: string) => field.replace(/#.*/s, '');

export const flowCapability: Capability<typeof flowMethods, typeof flowStreams> = (context, { courier }) => {
  function sidesOf(cluster: string | undefined, name: string) {
    const { via, app } = requireApp(context, cluster, name);
    const connections = withNeighbours(context, [via]);
    const landscape = loadLandscape(context, connections);
    const uses = landscape.uses.filter(isCurrent);
    return {
      via,
      app,
      connections,
      landscape,
      inputs: uses.filter(({ to }) => to === app.id),
      outputs: uses.filter(({ from }) => from === app.id),
    };
  }

  return {
    methods: {
      'flows.list'({ cluster, app: name }) {
        const { app, landscape, inputs, outputs } = sidesOf(cluster, name);
        const fields = Map.groupBy(
          [...landscape.feeds.values()].flatMap(({ from, to, evidence: all }) => {
            const evidence = from.includes('#') ? all.filter(runsThrough(app.id)) : [];
            return evidence[0]
              ? {
                  from,
                  to,
                  evidence,
                  grade: evidence[0].grade,
                  masked: evidence.some(({ detail }) => detail?.masked && !detail.conditional),
                }
              : [];
          }),
          ({ from, to }) => pairKey(datasetOf(from), datasetOf(to)),
        );
        const flows = inputs
          .flatMap((input) =>
            outputs.filter(({ to }) => to !== input.from).map((output) => flowOf(landscape, input, output)),
          )
          .sort((a, b) => STATES.indexOf(a.state) - STATES.indexOf(b.state));
        return {
          flows: flows.slice(0, MAX_PAIRS).map((flow) => ({
            ...flow,
            fields: flow.state === 'feeds' ? (fields.get(pairKey(flow.from, flow.to)) ?? []) : [],
          })),
          omitted: Math.max(0, flows.length - MAX_PAIRS),
        };
      },
      'flows.set'({ cluster, feeds, wait, ...ends }) {
        const [from, to] = [
          resolveEntity(context, { cluster, entity: ends.from }),
          resolveEntity(context, { cluster, entity: ends.to }),
        ];
        return publisher(context, courier).apply(
          [from],
          [{ entity: from, field: edgeField('feeds', to.id), value: feeds }],
          wait,
        );
      },
    },
    streams: {
      async *'flows.infer'({ cluster, app: name }, signal) {
        const { via, app, connections, ...sides } = sidesOf(cluster, name);
        const isTopic = (id: string) => parseId(id)?.kind === 'topic';
        const [inputs, outputs] = [
          sides.inputs.map(({ from }) => from).filter(isTopic),
          sides.outputs.map(({ to }) => to).filter(isTopic),
        ];
        if (inputs.length === 0 || outputs.length === 0)
          fail(
            'nothing-to-compare',
            `${app.name} has no ${inputs.length === 0 ? 'input' : 'output'} topic.`,
            'Register its inputs and outputs first.',
          );
        const [mark, samples, problems] = [marker(), new Map<string, Marks[]>(), [] as Problem[]];
        const ids = [...new Set([...outputs, ...inputs])];
        for (const [done, id] of ids.entries()) {
          yield { done, total: ids.length, links: null, problems };
          const { name: topic = '', clusterId } = parseId(id) ?? {};
          const reply = await attempt(() => {
            const connection = connections.find((each) => each.clusterId === clusterId);
            if (!connection)
              fail(
                'not-connected',
                `${topic} is on a cluster that is not saved here.`,
                'Connect to that cluster.',
              );
            return readDecoded(context, connection, { topic, ...SAMPLE }, signal);
          });
          signal.throwIfAborted();
          if (reply.ok)
            samples.set(
              id,
              reply.value.map((record) => mark(valuesOf(record))),
            );
          else problems.push(reply.problem);
        }
        const of = (side: string[]) => new Map([...samples].filter(([id]) => side.includes(id)));
        const links = compareSamples(of(inputs), of(outputs));
        const said = new Statement(app.name, 'inferred');
        for (const { from, to, by, matches, fields } of links) {
          said.feeds(from, to, { detail: { matches, by } });
          for (const [origin, target] of fields) said.feeds(`${from}#${origin}`, `${to}#${target}`);
        }
        const subject = subjectOf(context, via.name);
        recordSightings(
          context,
          { workspace: subject.workspace, name: `samples/${app.name}`, shared: true },
          said.sightings,
        );
        context.emit({ type: 'changed' });
        await attempt(() => courier.exchange(context.connections.governanceHost(subject).key));
        yield { done: ids.length, total: ids.length, links: links.length, problems };
      },
    },
  };
};
