import { existsSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cached } from './cache.js';
import { fromConda } from './conda.js';
import { downloadArchive, downloadText, mirror } from './download.js';
import { SetupError } from './error.js';
import { endLike, runAttached, runTool } from './exec.js';
import { isSupportedNode } from './node-version.js';
import { EXE, findOnPath, IS_WINDOWS, isExecutable } from './paths.js';

const FETCHED_NODE = 24;

/** The path of a supported Node in the cache, for when the running one is too old. */
export const fetchNode = () =>
  cached({
    name: `node-${FETCHED_NODE}`,
    what: `Node ${FETCHED_NODE}`,
    find: (folder) => ['bin', '.'].map((place) => join(folder, place, `node${EXE}`)).find(isExecutable),
    async check(node) {
      const version = (await runTool(node, ['--version'])).stdout.trim();
      if (!isSupportedNode(version)) throw new Error(`Node ${version} is too old.`);
    },
    sources: {
      'nodejs.org': fromNodejsOrg,
      'conda-forge': fromConda(`nodejs=${FETCHED_NODE}`),
      npm: fromNpm,
    },
    remedy: `This is Node ${process.versions.node}. Install Node ${FETCHED_NODE} from https://nodejs.org, or set HEADWATER_NODE_MIRROR to a mirror of https://nodejs.org/dist.`,
  });

export async function relaunchOnNewerNode() {
  const env = { ...process.env, HEADWATER_RELAUNCHED: '1' };
  endLike(await runAttached(await fetchNode(), process.argv.slice(1), { env }));
}

/** @param {string} scratch */
async function fromNodejsOrg(scratch) {
  const base =
    mirror('HEADWATER_NODE_MIRROR') ?? mirror('NVM_NODEJS_ORG_MIRROR') ?? 'https://nodejs.org/dist';
  const ending = IS_WINDOWS ? `win-${process.arch}.zip` : `${process.platform}-${process.arch}.tar.gz`;
  const sums = await downloadText(`${base}/latest-v${FETCHED_NODE}.x/SHASUMS256.txt`);
  const [, hex, file, version] = new RegExp(`^(\\w{64}) +(node-(v[\\d.]+)-${ending})$`, 'm').exec(sums) ?? [];
  if (!hex) throw new Error(`There is no build for ${process.platform} on ${process.arch}.`);
  return downloadArchive(`${base}/${version}/${file}`, { algorithm: 'sha256', hex }, scratch);
}

/** @param {string} scratch */
async function fromNpm(scratch) {
  // The package's install script is what fetches the binary.
  writeFileSync(join(scratch, 'package.json'), JSON.stringify({ allowScripts: { node: true } }));
  await runNpm(['install', '--ignore-scripts=false', `node@${FETCHED_NODE}`], scratch);
  return join(scratch, 'node_modules', 'node');
}

/**
 * Runs npm on the running Node, whichever Node its own launcher would pick.
 * @param {string[]} args
 * @param {string} cwd
 */
export function runNpm(args, cwd) {
  const launchers = [process.execPath, ...findOnPath('npm')];
  const cli = [
    ...launchers.flatMap((launcher) => [
      join(dirname(launcher), '../lib/node_modules/npm/bin/npm-cli.js'),
      join(dirname(launcher), 'node_modules/npm/bin/npm-cli.js'),
      realpathSync(launcher),
    ]),
    process.env.npm_execpath,
  ].find((path) => path?.endsWith('npm-cli.js') && existsSync(path));
  if (!cli) throw new SetupError('Cannot find npm.', 'Install Node with npm from https://nodejs.org.');
  // Under "npm run -s" the inherited log level would hide the reason for a failure.
  const quiet = ['--loglevel=error', '--no-audit', '--no-fund', '--no-update-notifier'];
  return runTool(process.execPath, [cli, ...args, ...quiet], { cwd });
}
