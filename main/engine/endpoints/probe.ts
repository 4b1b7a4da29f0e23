import { z } from 'zod';
import type { EndpointSettings } from '../../../shared/contract/endpoints.ts';
import { fail } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { endpointClient } from '../ranger/client.ts';
import { probeFlink } from '../flink/rest.ts';
import { getJson } from './request.ts';

const Worker = z.object({ version: z.string().max(80), kafka_cluster_id: z.string().max(80) });
const AtlasVersion = z.object({ Version: z.string().max(80) });
const QueryAnswer = z.object({ status: z.literal('success') });

/** Checks that the server is what it is said to be, and describes it. */
export async function probe(
  context: Context,
  connection: Connection,
  settings: EndpointSettings,
  signal: AbortSignal,
): Promise<string> {
  const endpoint = { ...settings, cluster: connection.name };
  if (endpoint.kind === 'flink' || endpoint.kind === 'flink-gateway')
    return probeFlink(context, endpoint, signal);
  if (endpoint.kind === 'prometheus') {
    // Thanos, Mimir and VictoriaMetrics answer this too, unlike the status pages.
    await getJson(context, endpoint, '/api/v1/query?query=vector(1)', QueryAnswer, signal);
    return 'Answers queries';
  }
  if (endpoint.kind === 'ranger') {
    const client = endpointClient(context, endpoint, signal);
    return `Has the Kafka service ${(await client.kafkaService(endpoint.ranger?.service)).name}`;
  }
  if (endpoint.kind === 'atlas') {
    const { Version } = await getJson(context, endpoint, '/api/atlas/admin/version', AtlasVersion, signal);
    return `Version ${Version}`;
  }
  const { version, kafka_cluster_id: clusterId } = await getJson(context, endpoint, '/', Worker, signal);
  if (connection.clusterId !== null && clusterId !== connection.clusterId) {
    const home = context.connections.list().find((each) => each.clusterId === clusterId);
    fail(
      'endpoint-other-cluster',
      `This Connect works for ${home?.name ?? `another cluster (${clusterId})`}, not for ${connection.name}.`,
      home
        ? `Add it to ${home.name} instead.`
        : 'Check its address, or connect to that cluster and add it there.',
    );
  }
  return `Version ${version}`;
}
