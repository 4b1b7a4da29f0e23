import type { piiMethods, piiStreams } from '../../../shared/contract/pii.ts';
import type { Capability } from '../capability.ts';
import { publisher } from '../governance/publisher.ts';
import { locate } from '../messages/locate.ts';
import { listCoverage } from './coverage.ts';
import { listFindings } from './findings.ts';
import { editsOfReview } from './review.ts';
import { scan } from './scan.ts';

export const piiCapability: Capability<typeof piiMethods, typeof piiStreams> = (context, { courier }) => {
  const { store, connections } = context;

  function findingsOn(cluster: string | undefined, topic: string | undefined) {
    if (!topic?.includes('://'))
      return connections.select(cluster).flatMap((each) => listFindings(store, each, topic));
    const { connection, name } = locate(context, { cluster, topic });
    return listFindings(store, connection, name);
  }

  return {
    methods: {
      'pii.findings': ({ cluster, topic, state }) =>
        findingsOn(cluster, topic).filter((finding) => !state || finding.state === state),
      'pii.coverage': ({ cluster }) =>
        connections.select(cluster).flatMap((each) => listCoverage(store, each)),
      'pii.review'(review) {
        const edits = editsOfReview(context, review);
        const entities = [...new Map(edits.map(({ entity }) => [entity.id, entity])).values()];
        return publisher(context, courier).apply(entities, edits, review.wait);
      },
    },
    streams: { 'pii.scan': (query, signal) => scan(context, courier, query, signal) },
  };
};
