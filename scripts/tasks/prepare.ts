// npm runs this before it packs the project, and when it installs it from a git URL.
import { ensureBuild } from '../setup/build.ts';

await ensureBuild(['main', 'library']);
