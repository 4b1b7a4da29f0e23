import { app, BrowserWindow, dialog, type WebContents } from 'electron';
import { basename, join } from 'node:path';
import type { FileTicket } from '../../shared/desktop.ts';
import type { EngineSupervisor } from './supervisor.ts';

/** The page may suggest a name, but no folder. */
const plainName = (suggested: unknown) =>
  String(suggested)
    .replace(/[^\w.-]+/g, '-')
    .replace(/^[.-]+/, '')
    .slice(-200);

export async function chooseFile(
  supervisor: EngineSupervisor,
  page: WebContents,
  saveAs: unknown,
): Promise<FileTicket | null> {
  const window = BrowserWindow.fromWebContents(page);
  if (!window) return null;
  const access = saveAs === undefined ? 'read' : 'write';
  const path =
    access === 'read'
      ? (await dialog.showOpenDialog(window, { properties: ['openFile'] })).filePaths[0]
      : (
          await dialog.showSaveDialog(window, {
            defaultPath: join(app.getPath('downloads'), plainName(saveAs)),
            properties: ['createDirectory', 'showOverwriteConfirmation'],
          })
        ).filePath;
  return path ? { ticket: await supervisor.issueTicket({ access, path }), name: basename(path) } : null;
}
