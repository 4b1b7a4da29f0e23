import { clipboard, ipcMain, nativeTheme, shell, type WebContents, type WebFrameMain } from 'electron';
import { safeLink } from '../../shared/metadata/contact-links.ts';
import { Channel, THEMES } from '../../shared/desktop.ts';
import { isAppUrl } from './app-protocol.ts';
import { chooseFile } from './file-dialogs.ts';
import type { EngineSupervisor } from './supervisor.ts';

/** Only the top frame of the app's own page is listened to. */
const isOwnPage = (frame: WebFrameMain | null) => frame?.parent === null && isAppUrl(frame.url);

function onPageMessage(channel: string, handle: (value: unknown, page: WebContents) => void): void {
  ipcMain.on(channel, ({ senderFrame, sender }, value: unknown) => {
    if (isOwnPage(senderFrame)) handle(value, sender);
  });
}

export function listenToPages(supervisor: EngineSupervisor): void {
  onPageMessage(Channel.enginePort, (_value, page) => supervisor.attach(page));
  onPageMessage(Channel.copy, (text) => void clipboard.writeText(String(text)));
  onPageMessage(Channel.openLink, (text) => {
    const url = safeLink(String(text));
    // With no program for it, the system says so itself.
    if (url) shell.openExternal(url).catch(() => {});
  });
  ipcMain.handle(Channel.chooseFile, ({ senderFrame, sender }, saveAs: unknown) =>
    isOwnPage(senderFrame) ? chooseFile(supervisor, sender, saveAs) : null,
  );
  ipcMain.handle(Channel.repair, ({ senderFrame }) => (isOwnPage(senderFrame) ? supervisor.repair() : null));
  onPageMessage(Channel.theme, (wanted) => {
    nativeTheme.themeSource = THEMES.find((theme) => theme === wanted) ?? 'system';
  });
}
