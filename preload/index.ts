import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { CommandId } from '../shared/commands.ts';
import { Channel, type Cause, type DesktopBridge } from '../shared/desktop.ts';

// A port cannot cross the context bridge, but it can ride on a window message.
ipcRenderer.on(Channel.enginePort, ({ ports }) =>
  window.postMessage(Channel.enginePort, location.origin, ports),
);

contextBridge.exposeInMainWorld('desktop', {
  requestEnginePort: () => ipcRenderer.send(Channel.enginePort),
  onCommand: (listener) =>
    void ipcRenderer.on(Channel.command, (_event, command: CommandId) => listener(command)),
  onOpenCause: (listener) =>
    void ipcRenderer.on(Channel.openCause, (_event, cause: Cause | null) => listener(cause)),
  onLink: (listener) => void ipcRenderer.on(Channel.link, (_event, link: string) => listener(link)),
  repair: () => ipcRenderer.invoke(Channel.repair),
  copyText: (text) => ipcRenderer.send(Channel.copy, text),
  openLink: (url) => ipcRenderer.send(Channel.openLink, url),
  setTheme: (theme) => ipcRenderer.send(Channel.theme, theme),
  pathOf: (file) => webUtils.getPathForFile(file as File),
  chooseFile: (saveAs) => ipcRenderer.invoke(Channel.chooseFile, saveAs),
} satisfies DesktopBridge);
