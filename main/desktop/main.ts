import { app, BrowserWindow, powerMonitor } from 'electron';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { resolveDataDir } from '../engine/data-dir.ts';
import { registerAppScheme, serveBundle } from './app-protocol.ts';
import { listenToPages } from './ipc.ts';
import { installMenu } from './menu.ts';
import { notify } from './notifications.ts';
import { EngineSupervisor } from './supervisor.ts';
import { lockDownPages, openWindow } from './window.ts';

function showWindow(): BrowserWindow {
  const window = BrowserWindow.getAllWindows()[0] ?? openWindow();
  if (window.isMinimized()) window.restore();
  window.focus();
  return window;
}

function start(dataDir: string): void {
  const supervisor = new EngineSupervisor(dataDir, (incidents) => notify(incidents, showWindow));
  // Windows shows no notification without it.
  if (process.platform === 'win32') app.setAppUserModelId('dev.headwater.app');
  lockDownPages();
  serveBundle();
  listenToPages(supervisor);
  installMenu();
  openWindow();

  powerMonitor.on('resume', () => supervisor.resume());
  app.on('second-instance', showWindow);
  app.on('activate', showWindow);
  app.on('window-all-closed', () => {
    if (process.platform !== 'darwin') app.quit();
  });
  app.once('will-quit', (event) => {
    event.preventDefault();
    void supervisor.stop().finally(() => app.exit());
  });
}

const flags = parseArgs({
  args: process.argv.slice(1),
  options: { 'data-dir': { type: 'string' } },
  strict: false,
});
const chosen = flags.values['data-dir'];
const dataDir = resolveDataDir(typeof chosen === 'string' ? chosen : undefined);

// The instance lock lives in userData, so this allows one window per data folder.
app.setPath('userData', join(dataDir, 'window'));
registerAppScheme();

if (app.requestSingleInstanceLock()) void app.whenReady().then(() => start(dataDir));
else app.quit();
