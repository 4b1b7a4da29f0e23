import { ensureBuild } from '../../scripts/setup/build.ts';

/** The engine's threads and the CLI run from dist/, so it must match the source under test. */
export default () => ensureBuild(['main']);
