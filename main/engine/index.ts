import { userInfo } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { methods, streams, type Api, type EngineEvent } from '../../shared/contract/index.ts';
import { userSource } from '../../shared/ids.ts';
import { activityHandlers } from './activity/methods.ts';
import { alertCapability } from './alerts/methods.ts';
import { Background } from './background.ts';
import { catalogHandlers } from './catalog/methods.ts';
import { Connections } from './clusters/connections.ts';
import { clusterStreamHandlers } from './clusters/diagnosis/stream.ts';
import { clusterHandlers } from './clusters/methods.ts';
import type { Context, Handlers } from './context.ts';
import { discoveryHandlers } from './discovery/methods.ts';
import { Refresher } from './discovery/refresher.ts';
import { dispatch, dispatchStream } from './dispatcher.ts';
import { decodingHandlers } from './formats/methods.ts';
import { exportStreamHandlers } from './export/methods.ts';
import { Courier } from './governance/courier.ts';
import { governanceFollower } from './governance/follow.ts';
import { governanceHandlers } from './governance/methods.ts';
import { lagCapability } from './lag/methods.ts';
import { lineageHandlers } from './lineage/methods.ts';
import { logError } from './log.ts';
import { maskingHandlers } from './masking/methods.ts';
import { messageHandlers, messageStreamHandlers } from './messages/methods.ts';
import { ScanPool } from './messages/threads/pool.ts';
import { schemaHandlers, schemaStreamHandlers } from './schemas/methods.ts';
import { SchemaSync } from './schemas/schema-sync.ts';
import { sqlHandlers, sqlStreamHandlers } from './sql/methods.ts';
import { produceHandlers } from './produce/methods.ts';
import { appCapability } from './apps/methods.ts';
import { producerCapability } from './producers/methods.ts';
import { requestLogCapability } from './request-log/methods.ts';
import { diagnosisCapability } from './diagnosis/methods.ts';
import { auditCapability } from './audit/methods.ts';
import { endpointCapability } from './endpoints/methods.ts';
import { connectCapability } from './connect/methods.ts';
import { documentUpkeep } from './documents/upkeep.ts';
import { flowCapability } from './flows/methods.ts';
import { topologyCapability } from './topology/methods.ts';
import type { Serving } from './serving.ts';
import { Store } from './store/store.ts';
import { throttled } from './throttled.ts';
import { Tickets, type ChosenFile } from './tickets.ts';
import { accessCapability } from './access/methods.ts';
import { changeCapability } from './changes/methods.ts';
import { housekeepingCapability } from './housekeeping/methods.ts';
import { storeCapability } from './stores/methods.ts';
import { glossaryCapability } from './glossary/methods.ts';
import { transferCapability } from './transfer/methods.ts';
import { piiCapability } from './pii/methods.ts';
import { sensitivityCapability } from './sensitivity/methods.ts';
import { reportCapability } from './reports/methods.ts';
import { qualityCapability } from './quality/methods.ts';
import { policyCapability } from './policies/methods.ts';
import { copyCapability } from './copies/methods.ts';
import { personalCapability } from './personal/methods.ts';
import { tokenCapability } from './tokens/methods.ts';
import { Intake } from './intake/intake.ts';
import { intakeCapability } from './intake/methods.ts';
import { Rush } from './intake/rush.ts';
import { inboundCapability } from './inbound/methods.ts';
import { destinationCapability } from './destinations/methods.ts';
import { atlasCapability } from './atlas/methods.ts';
import { rangerCapability } from './ranger/methods.ts';
import { dutyCapability } from './duties/methods.ts';
import { flinkCapability } from './flink/methods.ts';
import { diagnosticsCapability } from './diagnostics/methods.ts';

export interface EngineOptions {
  dataDir: string;
  /** The name that edits are signed with. By default HEADWATER_USER, or the login name. */
  user?: string;
  /** Keep the cache and the governance topic up to date without being asked. */
  background?: boolean;
  clock?: () => number;
  serving?: Serving;
}

export interface Engine extends Api {
  /** Lets the engine use a file that the user chose. It is no method of the contract, so a page cannot call it. */
  issueTicket(file: ChosenFile): string;
  /** Drops every socket and refreshes, as after the laptop has slept. */
  reconnect(): void;
  close(): Promise<void>;
}

const UNDO_MS = 5000;
const RECONCILE_EVERY_MS = 50;

function loginName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under a uid that has no name.
    return 'unknown';
  }
}

export function openEngine({
  dataDir,
  user,
  background: inBackground,
  clock = Date.now,
  serving,
}: EngineOptions): Engine {
  const store = new Store(dataDir);
  const listeners = new Set<(event: EngineEvent) => void>();
  const closing = new AbortController();
  const context: Context = {
    dataDir,
    store,
    connections: new Connections(store),
    scanners: new ScanPool(closing.signal),
    rush: new Rush(),
    author: userSource(user || process.env.HEADWATER_USER || loginName()),
    now: () => new Date(clock()).toISOString(),
    emit: (event) => listeners.forEach((listener) => listener(event)),
    logError: (during, error) => logError(dataDir, during, error, serving?.log),
    closing: closing.signal,
    serving,
  };
  const refresher = new Refresher(context);
  const courier = new Courier(context);
  const schemas = new SchemaSync(context);
  const tickets = new Tickets();
  const services = { tickets, courier, refresher, intake: new Intake(context) };
  const capabilities = {
    lag: lagCapability(context, services),
    alerts: alertCapability(context, services),
    apps: appCapability(context, services),
    access: accessCapability(context, services),
    changes: changeCapability(context, services),
    housekeeping: housekeepingCapability(context, services),
    producers: producerCapability(context, services),
    requestLog: requestLogCapability(context, services),
    diagnosis: diagnosisCapability(context, services),
    audit: auditCapability(context, services),
    endpoints: endpointCapability(context, services),
    connect: connectCapability(context, services),
    documents: documentUpkeep(context),
    flows: flowCapability(context, services),
    topology: topologyCapability(context, services),
    stores: storeCapability(context, services),
    glossary: glossaryCapability(context, services),
    transfer: transferCapability(context, services),
    pii: piiCapability(context, services),
    sensitivity: sensitivityCapability(context, services),
    reports: reportCapability(context, services),
    quality: qualityCapability(context, services),
    policies: policyCapability(context, services),
    copies: copyCapability(context, services),
    personal: personalCapability(context, services),
    tokens: tokenCapability(context, services),
    intake: intakeCapability(context, services),
    inbound: inboundCapability(context, services),
    destinations: destinationCapability(context, services),
    atlas: atlasCapability(context, services),
    ranger: rangerCapability(context, services),
    duties: dutyCapability(context, services),
    flink: flinkCapability(context, services),
    diagnostics: diagnosticsCapability(context, services),
  };
  const upkeep = Object.values(capabilities);
  const background = inBackground
    ? new Background(context, refresher, [
        ({ key }, signal) => schemas.keeper(key, signal),
        (connection, signal) => governanceFollower(context, courier, connection, signal),
        ...upkeep.flatMap(({ keeper }) => keeper ?? []),
      ])
    : null;
  const producing = produceHandlers(context, tickets);
  if (background) {
    const reconcile = throttled(() => background.reconcile(), RECONCILE_EVERY_MS, closing.signal);
    listeners.add(({ type }) => type === 'changed' && reconcile());
  }

  const handlers: Handlers<typeof methods> = {
    ...discoveryHandlers(context, services, schemas, upkeep),
    ...schemaHandlers(context),
    ...catalogHandlers(context),
    ...governanceHandlers(context, courier),
    ...maskingHandlers(context),
    ...activityHandlers(context),
    ...producing.methods,
    ...lineageHandlers(context),
    ...clusterHandlers(context),
    ...messageHandlers(context),
    ...sqlHandlers(context),
    ...decodingHandlers(context),
    ...capabilities.lag.methods,
    ...capabilities.alerts.methods,
    ...capabilities.apps.methods,
    ...capabilities.access.methods,
    ...capabilities.changes.methods,
    ...capabilities.housekeeping.methods,
    ...capabilities.producers.methods,
    ...capabilities.requestLog.methods,
    ...capabilities.diagnosis.methods,
    ...capabilities.audit.methods,
    ...capabilities.endpoints.methods,
    ...capabilities.connect.methods,
    ...capabilities.flows.methods,
    ...capabilities.topology.methods,
    ...capabilities.stores.methods,
    ...capabilities.glossary.methods,
    ...capabilities.transfer.methods,
    ...capabilities.pii.methods,
    ...capabilities.sensitivity.methods,
    ...capabilities.reports.methods,
    ...capabilities.quality.methods,
    ...capabilities.policies.methods,
    ...capabilities.copies.methods,
    ...capabilities.personal.methods,
    ...capabilities.tokens.methods,
    ...capabilities.intake.methods,
    ...capabilities.inbound.methods,
    ...capabilities.destinations.methods,
    ...capabilities.atlas.methods,
    ...capabilities.ranger.methods,
    ...capabilities.duties.methods,
    ...capabilities.flink.methods,
    ...capabilities.diagnostics.methods,
  };
  const methodTable = { contract: methods, handlers };
  const streamTable = {
    contract: streams,
    handlers: {
      ...clusterStreamHandlers(context),
      ...messageStreamHandlers(context),
      ...schemaStreamHandlers(context),
      ...sqlStreamHandlers(context),
      ...exportStreamHandlers(context, tickets),
      ...producing.streams,
      ...capabilities.diagnosis.streams,
      ...capabilities.audit.streams,
      ...capabilities.flows.streams,
      ...capabilities.pii.streams,
      ...capabilities.reports.streams,
      ...capabilities.quality.streams,
      ...capabilities.policies.streams,
      ...capabilities.destinations.streams,
      ...capabilities.atlas.streams,
    },
  };

  return {
    call: (name, input) => dispatch(context, methodTable, name, input) as never,
    stream: (name, input, signal) => dispatchStream(context, streamTable, name, input, signal) as never,
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    issueTicket: (file) => tickets.issue(file),
    reconnect() {
      context.connections.closeClients();
      background?.restart();
    },
    async close() {
      if (closing.signal.aborted) return;
      const undoing = upkeep.flatMap(({ beforeClose }) => beforeClose?.() ?? []);
      if (undoing.length > 0)
        await Promise.race([Promise.all(undoing), sleep(UNDO_MS, null, { ref: false })]);
      closing.abort();
      context.connections.closeClients();
      store.close();
    },
  };
}
