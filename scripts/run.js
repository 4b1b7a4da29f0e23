// Runs scripts/tasks/TASK.ts after making sure of a supported Node and the dependencies.
// This file and setup/boot are plain JavaScript without dependencies, so that they start on Node 18.
import { existsSync, readdirSync } from 'node:fs';
import module from 'node:module';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { reportingFailure, SetupError } from './setup/boot/error.js';
import { isSupportedNode } from './setup/boot/node-version.js';
import { ROOT } from './setup/boot/paths.js';

const TASKS = join(ROOT, 'scripts', 'tasks');
const [task = '', ...args] = process.argv.slice(2);
const taskFile = join(TASKS, `${task}.ts`);

/**
 * npm starts a script through a shell, and some shells die of SIGTERM without passing it on.
 * So this process stops when the one that launched it has gone.
 */
function stopWithParent() {
  const parent = process.ppid;
  const watch = setInterval(() => {
    if (process.ppid === parent) return;
    clearInterval(watch);
    process.kill(process.pid, 'SIGTERM');
  }, 250).unref();
}

/** The task runs in this process, so it has the arguments, streams, signals and exit code to itself. */
async function runTask() {
  const nodeFolder = dirname(process.execPath);
  process.env.PATH = [nodeFolder, process.env.PATH].filter(Boolean).join(delimiter);
  const { ensureDependencies } = await import('./setup/boot/dependencies.js');
  await ensureDependencies();
  module.enableCompileCache(join(ROOT, 'node_modules', '.cache', 'compiled'));
  process.argv = [process.execPath, taskFile, ...args];
  await import(pathToFileURL(taskFile).href);
}

await reportingFailure(async () => {
  if (!existsSync(taskFile)) {
    const tasks = readdirSync(TASKS).flatMap((file) => /^([\w-]+)\.ts$/.exec(file)?.[1] ?? []);
    throw new SetupError(`There is no task "${task}".`, `Choose one of: ${tasks.join(', ')}.`);
  }
  const { env } = process;
  const startedByNpm = env.npm_lifecycle_script?.endsWith(`run.js ${task}`);
  if (startedByNpm || env.HEADWATER_RELAUNCHED) stopWithParent();
  // Inherited from an outer npm command, this would name a folder that the user did not type this one in.
  if (!startedByNpm && !env.HEADWATER_RELAUNCHED) delete env.INIT_CWD;
  delete env.npm_lifecycle_script;
  delete env.HEADWATER_RELAUNCHED;
  if (isSupportedNode(process.versions.node)) return runTask();
  const { relaunchOnNewerNode } = await import('./setup/boot/node.js');
  await relaunchOnNewerNode();
});
