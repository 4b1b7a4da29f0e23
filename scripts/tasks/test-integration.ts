import { ensureBuild } from '../setup/build.ts';
import { ensureDisplay } from '../setup/display.ts';
import { ensureElectron } from '../setup/electron.ts';
import { ensureKafka } from '../setup/kafka.ts';
import { ensureKcat } from '../setup/kcat.ts';
import { runStages, runVitest } from '../setup/stages.ts';

async function integration() {
  await ensureKafka();
  await ensureKcat();
  await ensureElectron();
  await ensureBuild();
  const display = await ensureDisplay();
  return runVitest('integration', display.env).finally(display.stop);
}

process.exitCode = await runStages({ integration }, process.argv.slice(2));
