import type { Command } from 'commander';

/** The names of the commands that a module adds, and a way to load it. */
export type CommandModule = [names: string, load: () => Promise<(program: Command) => void>];

/** By heading, in the order of the help. A run loads only the module of its command. */
export const COMMAND_MODULES: Record<string, CommandModule[]> = {
  'Connect:': [
    ['cluster', async () => (await import('./commands/cluster.ts')).addClusterCommands],
    ['sync status', async () => (await import('./commands/sync.ts')).addSyncCommands],
  ],
  'Look:': [
    [
      'search topics groups acls quotas brokers',
      async () => (await import('./commands/lists.ts')).addListCommands,
    ],
    ['show', async () => (await import('./commands/show.ts')).addShowCommand],
    ['lag', async () => (await import('./commands/lag.ts')).addLagCommand],
    ['alerts', async () => (await import('./commands/alerts.ts')).addAlertCommands],
    ['schemas schema fields', async () => (await import('./commands/schemas.ts')).addSchemaCommands],
    ['messages', async () => (await import('./commands/messages.ts')).addMessageCommands],
    ['sql queries', async () => (await import('./commands/sql.ts')).addSqlCommands],
    ['decoding', async () => (await import('./commands/decoding.ts')).addDecodingCommand],
  ],
  'Trace:': [
    ['lineage', async () => (await import('./commands/lineage.ts')).addLineageCommand],
    ['apps app', async () => (await import('./commands/apps.ts')).addAppCommands],
    ['teams members team inbox', async () => (await import('./commands/teams.ts')).addTeamCommands],
    ['producers', async () => (await import('./commands/producers.ts')).addProducerCommands],
    [
      'quota writers diagnose attention',
      async () => (await import('./commands/diagnosis.ts')).addDiagnosisCommands,
    ],
    ['topology impact', async () => (await import('./commands/topology.ts')).addTopologyCommands],
    ['ingest denials ingested', async () => (await import('./commands/ingest.ts')).addIngestCommands],
    ['request-log', async () => (await import('./commands/request-log.ts')).addRequestLogCommands],
    ['endpoint connectors', async () => (await import('./commands/endpoints.ts')).addEndpointCommands],
    ['flows feeds', async () => (await import('./commands/flows.ts')).addFlowCommands],
  ],
  'Edit:': [
    ['tag untag set undo erase', async () => (await import('./commands/edit.ts')).addEditCommands],
    ['history conflicts republish', async () => (await import('./commands/history.ts')).addHistoryCommands],
  ],
  'Act:': [
    ['produce resend redrive', async () => (await import('./commands/produce.ts')).addProduceCommands],
    ['masks activity', async () => (await import('./commands/masks.ts')).addMaskCommands],
  ],
  'Operate (without --yes, a change is only planned):': [
    ['topic health config', async () => (await import('./commands/change-topics.ts')).addTopicChangeCommands],
    ['group', async () => (await import('./commands/change-groups.ts')).addGroupChangeCommands],
    ['access acl', async () => (await import('./commands/access.ts')).addAccessCommands],
    ['connector', async () => (await import('./commands/change-connectors.ts')).addConnectorCommands],
    ['changes', async () => (await import('./commands/change.ts')).addChangeCommands],
  ],
  'Govern:': [
    ['store tables indexes', async () => (await import('./commands/stores.ts')).addStoreCommands],
    ['terms tags rules', async () => (await import('./commands/glossary.ts')).addGlossaryCommands],
    ['import export', async () => (await import('./commands/transfer.ts')).addTransferCommands],
    ['pii', async () => (await import('./commands/pii.ts')).addPiiCommands],
    [
      'sensitive leaks clear stops clearances',
      async () => (await import('./commands/sensitivity.ts')).addSensitivityCommands,
    ],
    ['report', async () => (await import('./commands/reports.ts')).addReportCommands],
    ['quality', async () => (await import('./commands/quality.ts')).addQualityCommands],
    ['policy', async () => (await import('./commands/policies.ts')).addPolicyCommands],
    ['pseudonym', async () => (await import('./commands/pseudonym.ts')).addPseudonymCommands],
    ['mine', async () => (await import('./commands/personal.ts')).addPersonalCommands],
  ],
  'Serve and integrate:': [
    ['serve', async () => (await import('./commands/serve.ts')).addServeCommands],
    ['token', async () => (await import('./commands/tokens.ts')).addTokenCommands],
    ['instances', async () => (await import('./commands/duties.ts')).addDutyCommands],
    ['destinations', async () => (await import('./commands/destinations.ts')).addDestinationCommands],
    ['incidents', async () => (await import('./commands/inbound.ts')).addInboundCommands],
    ['atlas', async () => (await import('./commands/atlas.ts')).addAtlasCommands],
    ['ranger', async () => (await import('./commands/ranger.ts')).addRangerCommands],
    ['flink', async () => (await import('./commands/flink.ts')).addFlinkCommands],
  ],
  'Troubleshoot:': [
    ['diagnostics repair', async () => (await import('./commands/data-folder.ts')).addDataFolderCommands],
  ],
};
