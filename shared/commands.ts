interface Command<Id> {
  id: Id;
  title: string;
  menu: 'file' | 'view' | 'go' | 'help';
  /** `Mod` is Cmd on macOS and Ctrl elsewhere. */
  shortcut?: string;
}

const define = <const Id extends string>(commands: Command<Id>[]) => commands;

/** The one list behind the menus, the keyboard shortcuts and the palette. */
export const COMMANDS = define([
  { id: 'add-cluster', title: 'Connect a cluster…', menu: 'file', shortcut: 'Mod+N' },
  { id: 'refresh', title: 'Refresh now', menu: 'view', shortcut: 'Mod+R' },
  { id: 'theme-system', title: 'Theme: follow the system', menu: 'view' },
  { id: 'theme-light', title: 'Theme: light', menu: 'view' },
  { id: 'theme-dark', title: 'Theme: dark', menu: 'view' },
  { id: 'search', title: 'Search…', menu: 'go', shortcut: 'Mod+K' },
  { id: 'search-records', title: 'Search records', menu: 'go', shortcut: 'Mod+F' },
  { id: 'back', title: 'Back', menu: 'go', shortcut: 'Mod+[' },
  { id: 'forward', title: 'Forward', menu: 'go', shortcut: 'Mod+]' },
  { id: 'home', title: 'Go to home', menu: 'go' },
  { id: 'alerts', title: 'Go to alerts', menu: 'go' },
  { id: 'topics', title: 'Go to topics', menu: 'go', shortcut: 'Mod+1' },
  { id: 'groups', title: 'Go to consumer groups', menu: 'go', shortcut: 'Mod+2' },
  { id: 'acls', title: 'Go to ACLs', menu: 'go', shortcut: 'Mod+3' },
  { id: 'quotas', title: 'Go to quotas', menu: 'go', shortcut: 'Mod+4' },
  { id: 'lineage', title: 'Go to lineage', menu: 'go', shortcut: 'Mod+5' },
  { id: 'governance', title: 'Go to governance', menu: 'go', shortcut: 'Mod+6' },
  { id: 'apps', title: 'Go to applications', menu: 'go', shortcut: 'Mod+7' },
  { id: 'producers', title: 'Go to producers', menu: 'go', shortcut: 'Mod+8' },
  { id: 'access', title: 'Go to the access audit', menu: 'go' },
  { id: 'changes', title: 'Go to changes and undo', menu: 'go' },
  { id: 'sources', title: 'Go to sources', menu: 'go' },
  { id: 'activity', title: 'Go to activity', menu: 'go' },
  { id: 'stores', title: 'Go to stores', menu: 'go' },
  { id: 'glossary', title: 'Go to glossary', menu: 'go' },
  { id: 'quality', title: 'Go to quality', menu: 'go' },
  { id: 'policies', title: 'Go to policies', menu: 'go' },
  { id: 'reports', title: 'Go to reports', menu: 'go' },
  { id: 'privacy', title: 'Go to personal data', menu: 'go' },
  { id: 'service', title: 'Go to the service', menu: 'go' },
  { id: 'jobs', title: 'Go to Flink jobs', menu: 'go' },
  { id: 'sql', title: 'Go to SQL', menu: 'go', shortcut: 'Mod+E' },
  { id: 'diagnostics', title: 'Copy diagnostics', menu: 'help' },
  { id: 'repair', title: 'Check and repair the database', menu: 'help' },
]);

export type CommandId = (typeof COMMANDS)[number]['id'];
