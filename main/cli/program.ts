import { Command } from 'commander';
import { version } from '../../package.json';
import { addAlertCommands } from './commands/alerts.ts';
import { addClusterCommands } from './commands/cluster.ts';
import { addDataFolderCommands } from './commands/data-folder.ts';
import { addDecodingCommand } from './commands/decoding.ts';
import { addEditCommands } from './commands/edit.ts';
import { addHistoryCommands } from './commands/history.ts';
import { addLagCommand } from './commands/lag.ts';
import { addLineageCommand } from './commands/lineage.ts';
import { addListCommands } from './commands/lists.ts';
import { addMaskCommands } from './commands/masks.ts';
import { addMessageCommands } from './commands/messages.ts';
import { addProduceCommands } from './commands/produce.ts';
import { addSchemaCommands } from './commands/schemas.ts';
import { addShowCommand } from './commands/show.ts';
import { addSqlCommands } from './commands/sql.ts';
import { addSyncCommands } from './commands/sync.ts';
import { addAppCommands } from './commands/apps.ts';
import { addProducerCommands } from './commands/producers.ts';
import { addDiagnosisCommands } from './commands/diagnosis.ts';
import { addTopologyCommands } from './commands/topology.ts';
import { addIngestCommands } from './commands/ingest.ts';
import { addRequestLogCommands } from './commands/request-log.ts';
import { addEndpointCommands } from './commands/endpoints.ts';
import { addFlowCommands } from './commands/flows.ts';
import { addTeamCommands } from './commands/teams.ts';
import { addAccessCommands } from './commands/access.ts';
import { addChangeCommands } from './commands/change.ts';
import { addConnectorCommands } from './commands/change-connectors.ts';
import { addGroupChangeCommands } from './commands/change-groups.ts';
import { addTopicChangeCommands } from './commands/change-topics.ts';
import { addStoreCommands } from './commands/stores.ts';
import { addGlossaryCommands } from './commands/glossary.ts';
import { addTransferCommands } from './commands/transfer.ts';
import { addPiiCommands } from './commands/pii.ts';
import { addSensitivityCommands } from './commands/sensitivity.ts';
import { addReportCommands } from './commands/reports.ts';
import { addQualityCommands } from './commands/quality.ts';
import { addPolicyCommands } from './commands/policies.ts';
import { addPersonalCommands } from './commands/personal.ts';
import { addPseudonymCommands } from './commands/pseudonym.ts';
import { addServeCommands } from './commands/serve.ts';
import { addTokenCommands } from './commands/tokens.ts';
import { addDutyCommands } from './commands/duties.ts';
import { addDestinationCommands } from './commands/destinations.ts';
import { addInboundCommands } from './commands/inbound.ts';
import { addAtlasCommands } from './commands/atlas.ts';
import { addRangerCommands } from './commands/ranger.ts';
import { addFlinkCommands } from './commands/flink.ts';
import { examples } from './session.ts';

/** Every command, with nothing parsed or run yet. */
export function createProgram(json: boolean): Command {
  const program = new Command('headwater')
    .description('A console for Kafka operators: find, tag, trace and tail.')
    // No -V: a value such as "-Very late" would print the version and exit 0.
    .version(version, '--version')
    .option('--data-dir <dir>', 'the data folder (default: the one that the app uses)')
    .option('--cluster <name>', 'the cluster to use (needless with one)')
    .option('--json', 'print one JSON object a line, and errors as JSON on standard error')
    .option('-y, --yes', 'answer yes to any confirmation')
    .configureHelp({ showGlobalOptions: true })
    // With --json, standard error holds JSON alone, so not the help for a missing command.
    .configureOutput({ outputError: () => {}, writeErr: (text) => json || process.stderr.write(text) })
    .exitOverride()
    .addHelpText(
      'after',
      examples(
        'cluster add prod --config client.properties',
        'search "orders tag:PII"',
        'set orders owner payments',
        'messages orders --last 5',
      ),
    );

  program.commandsGroup('Connect:');
  addClusterCommands(program);
  addSyncCommands(program);
  program.commandsGroup('Look:');
  addListCommands(program);
  addShowCommand(program);
  addLagCommand(program);
  addAlertCommands(program);
  addSchemaCommands(program);
  addMessageCommands(program);
  addSqlCommands(program);
  addDecodingCommand(program);
  program.commandsGroup('Trace:');
  addLineageCommand(program);
  addAppCommands(program);
  addTeamCommands(program);
  addProducerCommands(program);
  addDiagnosisCommands(program);
  addTopologyCommands(program);
  addIngestCommands(program);
  addRequestLogCommands(program);
  addEndpointCommands(program);
  addFlowCommands(program);
  program.commandsGroup('Edit:');
  addEditCommands(program);
  addHistoryCommands(program);
  program.commandsGroup('Act:');
  addProduceCommands(program);
  addMaskCommands(program);
  program.commandsGroup('Operate (without --yes, a change is only planned):');
  addTopicChangeCommands(program);
  addGroupChangeCommands(program);
  addAccessCommands(program);
  addConnectorCommands(program);
  addChangeCommands(program);
  program.commandsGroup('Govern:');
  addStoreCommands(program);
  addGlossaryCommands(program);
  addTransferCommands(program);
  addPiiCommands(program);
  addSensitivityCommands(program);
  addReportCommands(program);
  addQualityCommands(program);
  addPolicyCommands(program);
  addPseudonymCommands(program);
  addPersonalCommands(program);
  program.commandsGroup('Serve and integrate:');
  addServeCommands(program);
  addTokenCommands(program);
  addDutyCommands(program);
  addDestinationCommands(program);
  addInboundCommands(program);
  addAtlasCommands(program);
  addRangerCommands(program);
  addFlinkCommands(program);
  program.commandsGroup('Troubleshoot:');
  addDataFolderCommands(program);
  return program;
}
