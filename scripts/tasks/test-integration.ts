import { ensureExtras } from '../sandbox/extras.ts';
import { EXTRAS } from '../sandbox/settings.ts';
import { ensureAtlasClasses } from '../setup/atlas.ts';
import { ensureBuild } from '../setup/build.ts';
import { ensureCurl } from '../setup/curl.ts';
import { ensureDisplay } from '../setup/display.ts';
import { ensureElectron } from '../setup/electron.ts';
import { ensureFlink } from '../setup/flink.ts';
import { ensureJq } from '../setup/jq.ts';
import { ensureKafka } from '../setup/kafka.ts';
import { ensureKcat } from '../setup/kcat.ts';
import { ensureOpenLineageClient, ensurePythonClient } from '../setup/python-client.ts';
import { ensureRanger } from '../setup/ranger.ts';
import { ensureRegistry } from '../setup/registry.ts';
import { runPlaywright, runStages, runVitest } from '../setup/stages.ts';
import { ensureStandardWebhooks } from '../setup/standard-webhooks.ts';
import { ensureValidators } from '../setup/validators.ts';

async function integration() {
  await ensureKafka();
  await ensureKcat();
  await ensureCurl();
  await ensureJq();
  await ensurePythonClient();
  await ensureOpenLineageClient();
  await ensureStandardWebhooks();
  await ensureRegistry();
  await ensureFlink();
  await ensureAtlasClasses();
  await ensureRanger();
  await ensureValidators();
  await ensureExtras(EXTRAS);
  await ensureElectron();
  await ensureBuild();
  const display = await ensureDisplay();
  return runVitest('integration', display.env).finally(display.stop);
}

async function journeys() {
  await ensureKafka();
  await ensureExtras(['postgres', 'connect']);
  await ensureKcat();
  await ensureCurl();
  await ensureElectron();
  await ensureBuild();
  const display = await ensureDisplay();
  return runPlaywright('tests/journeys/playwright.config.ts', display.env).finally(display.stop);
}

async function linuxPackage() {
  await ensureKafka();
  const display = await ensureDisplay();
  return runPlaywright('tests/package/playwright.config.ts', display.env).finally(display.stop);
}

const stages = { integration, journeys, ...(process.platform === 'linux' && { package: linuxPackage }) };
process.exitCode = await runStages(stages, process.argv.slice(2));
