import type { AlertKind } from './contract/alerts.ts';
import type { CommandId } from './commands.ts';
import type { Reply } from './problem.ts';
import type { Repair } from './repair.ts';

/** The IPC channels between the main process and the preload script. */
export const Channel = {
  enginePort: 'engine-port',
  command: 'command',
  openCause: 'open-cause',
  link: 'link',
  repair: 'repair',
  copy: 'copy',
  openLink: 'open-link',
  theme: 'theme',
  chooseFile: 'choose-file',
} as const;

export const THEMES = ['system', 'light', 'dark'] as const;
export type Theme = (typeof THEMES)[number];

/** What an incident is about: an entity's id, or with null the cluster. */
export interface Cause {
  cluster: string;
  entity: string | null;
  kind: AlertKind;
}

/** A file that the user chose in a dialog. The engine takes the ticket; the page never has the path. */
export interface FileTicket {
  ticket: string;
  name: string;
}

/** All that a page can ask of the desktop. Everything else goes through the engine's port. */
export interface DesktopBridge {
  /** The port arrives as a window message, and again whenever the engine restarts. */
  requestEnginePort(): void;
  onCommand(listener: (command: CommandId) => void): void;
  /** A notification was clicked. Null if it stood for many incidents. */
  onOpenCause(listener: (cause: Cause | null) => void): void;
  /** The system was asked to open a `headwater://` link. */
  onLink(listener: (link: string) => void): void;
  /** Not a method of the engine, which has to be closed for it, and may never have opened. */
  repair(): Promise<Reply<Repair>>;
  copyText(text: string): void;
  /** In the system's browser or mail program. Any other kind of address is ignored. */
  openLink(url: string): void;
  setTheme(theme: Theme): void;
  /** Where a dropped or chosen file is, so that a connection can refer to it and need not copy it. */
  pathOf(file: unknown): string;
  /** Asks for a file to read or, given a name to suggest, one to write. Null if the user cancels. */
  chooseFile(saveAs?: string): Promise<FileTicket | null>;
}
