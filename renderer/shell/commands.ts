import { create } from 'zustand';
import { COMMANDS, type CommandId } from '../../shared/commands.ts';
import { refresh } from '../clusters/refresh.ts';
import { copyDiagnostics } from './diagnostics.ts';
import { repairDatabase } from './repair.ts';
import { goBack, goForward, isDialogOpen, navigate } from './navigation.ts';
import { setTheme } from './theme.ts';

export const usePalette = create(() => ({ open: false }));

export const IS_MAC = navigator.userAgent.includes('Macintosh');

export const shortcutOf = (id: CommandId): string | undefined =>
  COMMANDS.find((command) => command.id === id)?.shortcut?.replace('Mod+', IS_MAC ? '⌘' : 'Ctrl ');

const ACTIONS: Record<CommandId, () => void> = {
  'add-cluster': () => navigate({ page: 'connect' }),
  refresh: () => void refresh(),
  'theme-system': () => setTheme('system'),
  'theme-light': () => setTheme('light'),
  'theme-dark': () => setTheme('dark'),
  search: () => usePalette.setState(({ open }) => ({ open: !open })),
  'search-records': () => navigate({ page: 'search' }),
  back: goBack,
  forward: goForward,
  home: () => navigate({ page: 'home' }),
  alerts: () => navigate({ page: 'alerts' }),
  apps: () => navigate({ page: 'apps' }),
  producers: () => navigate({ page: 'producers' }),
  sources: () => navigate({ page: 'sources' }),
  topics: () => navigate({ page: 'topics' }),
  groups: () => navigate({ page: 'groups' }),
  access: () => navigate({ page: 'access' }),
  changes: () => navigate({ page: 'activity', tab: 'changes' }),
  acls: () => navigate({ page: 'acls' }),
  quotas: () => navigate({ page: 'quotas' }),
  lineage: () => navigate({ page: 'lineage' }),
  stores: () => navigate({ page: 'stores' }),
  glossary: () => navigate({ page: 'glossary' }),
  quality: () => navigate({ page: 'quality' }),
  policies: () => navigate({ page: 'policies' }),
  reports: () => navigate({ page: 'reports' }),
  privacy: () => navigate({ page: 'privacy' }),
  service: () => navigate({ page: 'service' }),
  jobs: () => navigate({ page: 'jobs' }),
  sql: () => navigate({ page: 'sql' }),
  governance: () => navigate({ page: 'governance' }),
  activity: () => navigate({ page: 'activity' }),
  diagnostics: () => void copyDiagnostics(),
  repair: () => void repairDatabase(),
};

export const runCommand = (id: CommandId) => ACTIONS[id]();

/** Leaving the page, by way of the palette too, would drop what was typed in an open dialog. */
function runUnlessEditing(id: CommandId): void {
  if (id === 'search' ? !isDialogOpen() : !document.querySelector('[role=dialog]')) runCommand(id);
}

function actionFor(event: KeyboardEvent): (() => void) | undefined {
  const { key, altKey, shiftKey, ctrlKey, metaKey, target } = event;
  const within = (selector: string) => target instanceof Element && target.closest(selector) !== null;
  if ((IS_MAC ? metaKey : ctrlKey) && !altKey) {
    // Some layouts need Shift for a digit, but with a letter it makes another shortcut.
    if (shiftKey && /^[a-z]$/i.test(key)) return undefined;
    const command = COMMANDS.find(({ shortcut }) => shortcut === `Mod+${key.toUpperCase()}`);
    return command && (() => runUnlessEditing(command.id));
  }
  if (
    ctrlKey ||
    metaKey ||
    within('input:not([type=checkbox]), textarea, [contenteditable], select, form, [role=dialog]')
  )
    return undefined;
  if (altKey) return { ArrowLeft: goBack, ArrowRight: goForward }[key];
  if (key === '/') return () => document.querySelector<HTMLElement>('[data-page-filter]')?.focus();
  return key === 'Escape' ? goBack : undefined;
}

export function listenForCommands(): void {
  window.desktop.onCommand(runUnlessEditing);
  window.addEventListener('keydown', (event) => {
    const action = event.defaultPrevented || event.isComposing ? undefined : actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
  // The two side buttons of a mouse.
  window.addEventListener('mouseup', ({ button }) => {
    if (button === 3) runUnlessEditing('back');
    else if (button === 4) runUnlessEditing('forward');
  });
}
