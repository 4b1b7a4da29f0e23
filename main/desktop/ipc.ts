import { clipboard, ipcMain, nativeTheme, type WebContents } from 'electron';
import { Channel, THEMES } from '../../shared/desktop.ts';
import { isAppUrl } from './app-protocol.ts';
import type { EngineSupervisor } from './supervisor.ts';

/** Listens only to the top frame of the app's own page. */
function onPageMessage(channel: string, handle: (value: unknown, page: WebContents) => void): void {
  ipcMain.on(channel, ({ senderFrame, sender }, value: unknown) => {
    if (senderFrame && senderFrame.parent === null && isAppUrl(senderFrame.url)) handle(value, sender);
  });
}

export function listenToPages(supervisor: EngineSupervisor): void {
  onPageMessage(Channel.enginePort, (_value, page) => supervisor.attach(page));
  onPageMessage(Channel.copy, (text) => void clipboard.writeText(String(text)));
  onPageMessage(Channel.theme, (wanted) => {
    nativeTheme.themeSource = THEMES.find((theme) => theme === wanted) ?? 'system';
  });
}
