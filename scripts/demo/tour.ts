// The main job through the CLI, for a machine with no display.
import { join, relative } from 'node:path';
import type { Sandbox } from '../sandbox/index.ts';
import { Interrupted } from '../setup/boot/error.js';
import { runAttached } from '../setup/boot/exec.js';
import { ROOT } from '../setup/boot/paths.js';
import { SetupError } from '../setup/error.ts';
import { withEngine } from './engine.ts';
import { loadRecording } from './recording.ts';
import { inScratch } from './scratch.ts';
import { CONNECTION } from './workspace.ts';

const TOPIC = 'orders.created';
/** Not one of the sample's tags, so that the tour never puts back one that the user took off. */
const TAG = 'toured';

const heading = (text: string) => console.log(`\n== ${text}`);

/** Prints each command as a person would type it, and runs it. */
const laptop =
  (dataDir: string, user: string) =>
  async (...args: string[]) => {
    const command = `headwater ${args.map((arg) => (/\s/.test(arg) ? `"${arg}"` : arg)).join(' ')}`;
    console.log(`\n$ ${command}`);
    const { code, received } = await runAttached(
      process.execPath,
      [join(ROOT, 'dist', 'main', 'cli.js'), '--data-dir', dataDir, ...args],
      { env: { ...process.env, HEADWATER_USER: user } },
    );
    if (received) throw new Interrupted(received);
    if (code !== 0) throw new SetupError(`The tour stopped at: ${command}`, 'The error above says why.');
  };

async function findTagAndTrace(headwater: (...args: string[]) => Promise<void>) {
  heading('2. Find a topic');
  await headwater('topics', 'orders');
  heading('3. Tag it');
  await headwater('tag', TOPIC, TAG);
  heading('4. See who reads it, and who is behind');
  await headwater('lineage', TOPIC, '--downstream');
  await headwater('groups', '--sort', 'lag', '--descending');
}

/** Both laptops start empty: all that they show comes from the broker. */
export const tourSandbox = ({ clientProperties }: Sandbox) =>
  inScratch(async (root) => {
    const secondDir = join(root, 'ben');
    const [ana, ben] = [laptop(join(root, 'ana'), 'ana'), laptop(secondDir, 'ben')];
    const nearby = relative('.', clientProperties);
    const connect = [
      'cluster',
      'add',
      CONNECTION,
      '--config',
      nearby.startsWith('..') ? clientProperties : nearby,
    ];
    heading('1. Connect');
    await ana(...connect);
    await findTagAndTrace(ana);
    heading('5. Tail it');
    await ana('messages', TOPIC, '--last', '3');
    heading('6. A second laptop sees the tag');
    await ben(...connect);
    await ben('search', `tag:${TAG}`);
    const { tags } = await withEngine({ dataDir: secondDir }, (call) =>
      call('entities.get', { entity: TOPIC }),
    );
    if (!tags.includes(TAG))
      throw new SetupError('The tag did not reach the second laptop.', 'Any warning above says why.');
  });

export const tourRecording = () =>
  inScratch(async (root) => {
    const dataDir = join(root, 'ana');
    const ana = laptop(dataDir, 'ana');
    loadRecording(dataDir);
    heading('1. Open the recording');
    await ana('status');
    await findTagAndTrace(ana);
    console.log('\nTailing, and sharing the tag with a second laptop, need a broker. A recording has none.');
  });
