import { ensureBuild } from '../setup/build.ts';
import { ensureDisplay } from '../setup/display.ts';
import { ensureElectron } from '../setup/electron.ts';
import { ensureKafka } from '../setup/kafka.ts';
import { ensureKcat } from '../setup/kcat.ts';
import { check, runPlaywright, runStages, runVitest, type Stage } from '../setup/stages.ts';
import { ONE_PASSED, sum } from '../setup/tally.ts';

// Each stage sets up what it needs, so it can run alone and a missing tool fails only the stages that use it.
const stages: Record<string, Stage> = {
  format: () => check('prettier', ['prettier', '--check', '.']),
  lint: () => check('eslint', ['eslint', '.']),
  // Dead code, unused packages and import cycles.
  shape: () => check('knip', ['knip', '--no-progress']),
  types: async () =>
    sum([
      await check('typescript', ['tsc', '-p', '.']),
      await check('typescript', ['tsc', '-p', 'renderer']),
    ]),
  async build() {
    await ensureBuild(undefined, { force: true });
    return ONE_PASSED;
  },
  unit: () => runVitest('unit'),
  async broker() {
    await ensureKafka();
    await ensureKcat();
    await ensureBuild(['main']);
    return runVitest('broker');
  },
  async e2e() {
    await ensureKafka();
    await ensureElectron();
    await ensureBuild();
    const display = await ensureDisplay();
    return runPlaywright('playwright.config.ts', display.env).finally(display.stop);
  },
};

process.exitCode = await runStages(stages, process.argv.slice(2));
