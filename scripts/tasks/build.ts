import { ensureBuild } from '../setup/build.ts';

await ensureBuild(undefined, { force: true });
