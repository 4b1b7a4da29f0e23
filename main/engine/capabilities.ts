import type { methods, streams } from '../../shared/contract/index.ts';
import type { AnyCapability } from './capability.ts';
import type { Handlers, StreamHandlers } from './context.ts';
import { accessCapability } from './access/methods.ts';
import { activityCapability } from './activity/methods.ts';
import { alertCapability } from './alerts/methods.ts';
import { appCapability } from './apps/methods.ts';
import { atlasCapability } from './atlas/methods.ts';
import { auditCapability } from './audit/methods.ts';
import { catalogCapability } from './catalog/methods.ts';
import { changeCapability } from './changes/methods.ts';
import { clusterCapability } from './clusters/methods.ts';
import { connectCapability } from './connect/methods.ts';
import { copyCapability } from './copies/methods.ts';
import { destinationCapability } from './destinations/methods.ts';
import { diagnosisCapability } from './diagnosis/methods.ts';
import { diagnosticsCapability } from './diagnostics/methods.ts';
import { discoveryCapability } from './discovery/methods.ts';
import { documentCapability } from './documents/upkeep.ts';
import { dutyCapability } from './duties/methods.ts';
import { endpointCapability } from './endpoints/methods.ts';
import { exportCapability } from './export/methods.ts';
import { flinkCapability } from './flink/methods.ts';
import { flowCapability } from './flows/methods.ts';
import { decodingCapability } from './formats/methods.ts';
import { glossaryCapability } from './glossary/methods.ts';
import { governanceCapability } from './governance/methods.ts';
import { housekeepingCapability } from './housekeeping/methods.ts';
import { inboundCapability } from './inbound/methods.ts';
import { intakeCapability } from './intake/methods.ts';
import { lagCapability } from './lag/methods.ts';
import { lineageCapability } from './lineage/methods.ts';
import { maskingCapability } from './masking/methods.ts';
import { messageCapability } from './messages/methods.ts';
import { personalCapability } from './personal/methods.ts';
import { piiCapability } from './pii/methods.ts';
import { policyCapability } from './policies/methods.ts';
import { produceCapability } from './produce/methods.ts';
import { producerCapability } from './producers/methods.ts';
import { qualityCapability } from './quality/methods.ts';
import { rangerCapability } from './ranger/methods.ts';
import { reportCapability } from './reports/methods.ts';
import { requestLogCapability } from './request-log/methods.ts';
import { schemaCapability } from './schemas/methods.ts';
import { sensitivityCapability } from './sensitivity/methods.ts';
import { sqlCapability } from './sql/methods.ts';
import { storeCapability } from './stores/methods.ts';
import { tokenCapability } from './tokens/methods.ts';
import { topologyCapability } from './topology/methods.ts';
import { transferCapability } from './transfer/methods.ts';

const ALL = [
  clusterCapability,
  discoveryCapability,
  schemaCapability,
  catalogCapability,
  governanceCapability,
  maskingCapability,
  activityCapability,
  produceCapability,
  lineageCapability,
  messageCapability,
  sqlCapability,
  decodingCapability,
  exportCapability,
  lagCapability,
  alertCapability,
  appCapability,
  accessCapability,
  changeCapability,
  housekeepingCapability,
  producerCapability,
  requestLogCapability,
  diagnosisCapability,
  auditCapability,
  endpointCapability,
  connectCapability,
  documentCapability,
  flowCapability,
  topologyCapability,
  storeCapability,
  glossaryCapability,
  transferCapability,
  piiCapability,
  sensitivityCapability,
  reportCapability,
  qualityCapability,
  policyCapability,
  copyCapability,
  personalCapability,
  tokenCapability,
  intakeCapability,
  inboundCapability,
  destinationCapability,
  atlasCapability,
  rangerCapability,
  dutyCapability,
  flinkCapability,
  diagnosticsCapability,
] as const;

/** One part of all the capabilities, joined into a single table. */
type Joined<Part extends string, List = typeof ALL> = List extends readonly [
  (...inputs: never) => infer First,
  ...infer Rest,
]
  ? (First extends Record<Part, infer Table> ? Table : unknown) & Joined<Part, Rest>
  : unknown;

type HandlesAll<Part extends string, Needed> =
  Joined<Part> extends Needed ? unknown : { missing: Exclude<keyof Needed, keyof Joined<Part>> };

/** It compiles only if every method and stream of the contract has a handler. */
export const CAPABILITIES: readonly AnyCapability[] = ALL satisfies HandlesAll<
  'methods',
  Handlers<typeof methods>
> &
  HandlesAll<'streams', StreamHandlers<typeof streams>>;
