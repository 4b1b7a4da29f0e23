import { app, BrowserWindow, powerMonitor } from 'electron';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Channel } from '../../shared/desktop.ts';
import { isLink, LINK_SCHEME } from '../../shared/links.ts';
import { resolveDataDir } from '../engine/data-dir.ts';
import { registerAppScheme, serveBundle } from './app-protocol.ts';
import { listenToPages } from './ipc.ts';
import { installMenu } from './menu.ts';
import { notify } from './notifications.ts';
import { EngineSupervisor } from './supervisor.ts';
import { lockDownPages, openWindow, sendWhenLoaded } from './window.ts';

function showWindow(): BrowserWindow {
  const window = BrowserWindow.getAllWindows()[0] ?? openWindow();
  if (window.isMinimized()) window.restore();
  window.focus();
  return window;
}

function openLink(link: string | undefined): void {
  const window = showWindow();
  if (link) sendWhenLoaded(window, Channel.link, link);
}

function start(dataDir: string): void {
  const supervisor = new EngineSupervisor(dataDir, (incidents) => notify(incidents, showWindow));
  // Windows shows no notification without it.
  if (process.platform === 'win32') app.setAppUserModelId('dev.headwater.app');
  lockDownPages();
  serveBundle();
  listenToPages(supervisor);
  installMenu();
  openLink(process.argv.find(isLink));
  // The other systems' installers register the scheme.
  if (app.isPackaged && process.platform === 'win32') app.setAsDefaultProtocolClient(LINK_SCHEME);

  powerMonitor.on('resume', () => supervisor.resume());
  app.on('second-instance', (_event, args) => openLink(args.find(isLink)));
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

if (app.requestSingleInstanceLock()) {
  const started = app.whenReady().then(() => start(dataDir));
  // macOS sends a link in this way, and may do so before the app is ready.
  app.on('open-url', (_event, link) => void started.then(() => openLink(link)));
} else app.quit();
