import { app, BrowserWindow, nativeTheme, session } from 'electron';
import { join } from 'node:path';
import { APP_ORIGIN } from './app-protocol.ts';
import { lastBounds, rememberBounds } from './bounds.ts';

/** Applies to every page that the app could ever open. */
export function lockDownPages(): void {
  app.on('web-contents-created', (_event, page) => {
    page.on('will-navigate', (event) => event.preventDefault());
    page.on('will-attach-webview', (event) => event.preventDefault());
    page.setWindowOpenHandler(() => ({ action: 'deny' }));
  });
  session.defaultSession.setPermissionRequestHandler((_page, _permission, answer) => answer(false));
  session.defaultSession.setPermissionCheckHandler(() => false);
  // The spell checker would download its dictionaries.
  session.defaultSession.setSpellCheckerEnabled(false);
  if (process.platform !== 'darwin') session.defaultSession.setSpellCheckerLanguages([]);
}

export function openWindow(): BrowserWindow {
  const { maximized, ...bounds } = lastBounds();
  const window = new BrowserWindow({
    ...bounds,
    minWidth: 960,
    minHeight: 600,
    title: 'Headwater',
    autoHideMenuBar: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#0e1013' : '#f5f6f8',
    webPreferences: {
      preload: join(import.meta.dirname, '..', 'preload', 'index.cjs'),
      contextIsolation: true,
      sandbox: true,
      webSecurity: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  if (maximized) window.maximize();
  rememberBounds(window);
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason !== 'clean-exit' && reason !== 'launch-failed') window.reload();
  });
  void window.loadURL(`${APP_ORIGIN}/index.html`);
  return window;
}

export function sendWhenLoaded({ webContents }: BrowserWindow, channel: string, value: unknown): void {
  const send = () => webContents.send(channel, value);
  if (webContents.isLoading()) webContents.once('did-finish-load', send);
  else send();
}
