import type { z } from 'zod';
import type { Problem, Reply } from '../problem.ts';
import { activityMethods } from './activity.ts';
import { alertMethods, type Incident } from './alerts.ts';
import { catalogMethods } from './catalog.ts';
import { clusterMethods, clusterStreams } from './clusters.ts';
import { decodingMethods } from './decoding.ts';
import { discoveryMethods, type SyncProgress } from './discovery.ts';
import { exportStreams } from './export.ts';
import { governanceMethods } from './governance.ts';
import { lagMethods } from './lag.ts';
import { lineageMethods } from './lineage.ts';
import { maskingMethods } from './masking.ts';
import { messageMethods, messageStreams } from './messages.ts';
import { schemaMethods, schemaStreams } from './schemas.ts';
import { sqlMethods, sqlStreams } from './sql.ts';
import { produceMethods, produceStreams } from './produce.ts';
import { appMethods } from './apps.ts';
import { producerMethods } from './producers.ts';
import { requestLogMethods } from './request-log.ts';
import { diagnosisMethods, diagnosisStreams } from './diagnosis.ts';
import { auditMethods, auditStreams } from './audit.ts';
import { endpointMethods } from './endpoints.ts';
import { connectMethods } from './connect.ts';
import { flowMethods, flowStreams } from './flows.ts';
import { topologyMethods } from './topology.ts';
import { accessMethods } from './access.ts';
import { changeMethods } from './changes.ts';
import { housekeepingMethods } from './housekeeping.ts';
import { storeMethods } from './stores.ts';
import { glossaryMethods } from './glossary.ts';
import { transferMethods } from './transfer.ts';
import { piiMethods, piiStreams } from './pii.ts';
import { sensitivityMethods } from './sensitivity.ts';
import { reportMethods, reportStreams } from './reports.ts';
import { qualityMethods, qualityStreams } from './quality.ts';
import { policyMethods, policyStreams } from './policies.ts';
import { copyMethods } from './copies.ts';
import { personalMethods } from './personal.ts';
import { tokenMethods } from './tokens.ts';
import { intakeMethods } from './intake.ts';
import { inboundMethods } from './inbound.ts';
import { destinationMethods, destinationStreams } from './destinations.ts';
import { atlasMethods, atlasStreams } from './atlas.ts';
import { rangerMethods } from './ranger.ts';
import { dutyMethods } from './duties.ts';
import { flinkMethods } from './flink.ts';
import { diagnosticsMethods } from './diagnostics.ts';

export const methods = {
  ...clusterMethods,
  ...discoveryMethods,
  ...catalogMethods,
  ...lagMethods,
  ...alertMethods,
  ...schemaMethods,
  ...governanceMethods,
  ...maskingMethods,
  ...activityMethods,
  ...produceMethods,
  ...lineageMethods,
  ...messageMethods,
  ...sqlMethods,
  ...decodingMethods,
  ...appMethods,
  ...producerMethods,
  ...requestLogMethods,
  ...diagnosisMethods,
  ...auditMethods,
  ...endpointMethods,
  ...connectMethods,
  ...flowMethods,
  ...topologyMethods,
  ...accessMethods,
  ...changeMethods,
  ...housekeepingMethods,
  ...storeMethods,
  ...glossaryMethods,
  ...transferMethods,
  ...piiMethods,
  ...sensitivityMethods,
  ...reportMethods,
  ...qualityMethods,
  ...policyMethods,
  ...copyMethods,
  ...personalMethods,
  ...tokenMethods,
  ...intakeMethods,
  ...inboundMethods,
  ...destinationMethods,
  ...atlasMethods,
  ...rangerMethods,
  ...dutyMethods,
  ...flinkMethods,
  ...diagnosticsMethods,
};

export const streams = {
  ...clusterStreams,
  ...messageStreams,
  ...schemaStreams,
  ...sqlStreams,
  ...exportStreams,
  ...produceStreams,
  ...diagnosisStreams,
  ...auditStreams,
  ...flowStreams,
  ...piiStreams,
  ...reportStreams,
  ...qualityStreams,
  ...policyStreams,
  ...destinationStreams,
  ...atlasStreams,
};

type Contract = typeof methods & typeof streams;
export type MethodName = keyof typeof methods;
export type StreamName = keyof typeof streams;
export type Input<Name extends keyof Contract> = z.input<Contract[Name]['input']>;
export type Output<Name extends keyof Contract> = z.output<Contract[Name]['output']>;

export type EngineEvent =
  /** Something in SQLite changed: what a screen shows may be out of date. */
  | { type: 'changed' }
  | { type: 'sync-progress'; cluster: string; progress: SyncProgress | null }
  /** These have opened, and nobody was told of them before. */
  | { type: 'incidents'; incidents: Incident[] }
  /** Work goes on, though with less than it should know. */
  | { type: 'warning'; problem: Problem };

/** The engine as every host sees it, in process or over a port. */
export interface Api {
  call<Name extends MethodName>(name: Name, input: Input<Name>): Promise<Reply<Output<Name>>>;
  /** Items are made only as fast as they are taken. A failure is thrown as a `ProblemError`; an abort just ends it. */
  stream<Name extends StreamName>(
    name: Name,
    input: Input<Name>,
    signal: AbortSignal,
  ): AsyncIterable<Output<Name>>;
  subscribe(listener: (event: EngineEvent) => void): () => void;
}
