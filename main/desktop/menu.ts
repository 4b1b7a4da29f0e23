import { BrowserWindow, Menu, type MenuItemConstructorOptions } from 'electron';
import { COMMANDS, type CommandId } from '../../shared/commands.ts';
import { Channel } from '../../shared/desktop.ts';
import { checkForUpdates, hasUpdateFeed } from './updates.ts';

function commandItems(menu: string): MenuItemConstructorOptions[] {
  return COMMANDS.filter((command) => command.menu === menu).map(({ id, title, shortcut }) => ({
    label: title,
    // The page handles the keys itself; the menu only shows them.
    accelerator: shortcut?.replace('Mod', 'CmdOrCtrl'),
    registerAccelerator: false,
    click: () => BrowserWindow.getFocusedWindow()?.webContents.send(Channel.command, id satisfies CommandId),
  }));
}

export function installMenu(): void {
  const mac = process.platform === 'darwin';
  const separator = { type: 'separator' } as const;
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(mac ? [{ role: 'appMenu' } as const] : []),
      { label: 'File', submenu: [...commandItems('file'), separator, { role: mac ? 'close' : 'quit' }] },
      { role: 'editMenu' },
      {
        label: 'View',
        submenu: [
          ...commandItems('view'),
          separator,
          { role: 'resetZoom' },
          { role: 'zoomIn' },
          { role: 'zoomOut' },
          { role: 'togglefullscreen' },
        ],
      },
      { label: 'Go', submenu: commandItems('go') },
      { role: 'windowMenu' },
      {
        role: 'help',
        submenu: [
          ...commandItems('help'),
          ...(hasUpdateFeed() ? [{ id: 'update', label: 'Check for updates…', click: checkForUpdates }] : []),
          ...(mac ? [] : [separator, { role: 'about' } as const]),
        ],
      },
    ]),
  );
}
