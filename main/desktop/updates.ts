import { app, dialog } from 'electron';
import { existsSync } from 'node:fs';
import { join } from 'node:path';

/** electron-builder writes this file only for a publisher who has named a feed. */
export const hasUpdateFeed = (): boolean =>
  app.isPackaged && existsSync(join(process.resourcesPath, 'app-update.yml'));

async function agrees(message: string, detail: string, yes: string): Promise<boolean> {
  const { response } = await dialog.showMessageBox({ message, detail, buttons: [yes, 'Later'], cancelId: 1 });
  return response === 0;
}

async function update(): Promise<void> {
  const { autoUpdater } = (await import('electron-updater')).default;
  autoUpdater.autoDownload = false;
  autoUpdater.logger = null;
  const found = await autoUpdater.checkForUpdates();
  if (!found) throw new Error('This kind of package cannot update itself.');
  if (!found.isUpdateAvailable)
    return void (await dialog.showMessageBox({
      message: `Headwater ${app.getVersion()} is the latest version.`,
    }));
  const { version } = found.updateInfo;
  if (!(await agrees(`Headwater ${version} is available.`, `This is ${app.getVersion()}.`, 'Download')))
    return;
  await autoUpdater.downloadUpdate();
  if (
    await agrees(`Headwater ${version} is ready.`, 'Otherwise it is installed when you quit.', 'Restart now')
  )
    autoUpdater.quitAndInstall();
}

/** Only when asked: nobody on call wants a surprise, and the app contacts no server but the user's own. */
export function checkForUpdates(): void {
  update().catch((error: unknown) =>
    dialog.showMessageBox({
      type: 'error',
      message: 'Cannot update Headwater.',
      detail: `${(error as Error).message.split('\n', 1)[0]}\nTry again later, or get the new version where you got this one.`,
    }),
  );
}
