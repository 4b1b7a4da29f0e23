import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

function platformDataHome(): string {
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support');
  if (process.platform === 'win32') return process.env.LOCALAPPDATA || join(homedir(), 'AppData', 'Local');
  return process.env.XDG_DATA_HOME || join(homedir(), '.local', 'share');
}

/** The same for every host, so that the window and the CLI see one catalog. */
export const resolveDataDir = (chosen?: string): string =>
  resolve(chosen || process.env.HEADWATER_DATA_DIR || join(platformDataHome(), 'headwater'));
