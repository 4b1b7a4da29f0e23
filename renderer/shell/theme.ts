import { z } from 'zod';
import { THEMES, type Theme } from '../../shared/desktop.ts';
import { recall, remember, useRemembered } from '../ui/use-remembered.ts';

const KEY = 'theme';
const Kept = z.enum(THEMES);

export const useTheme = (): Theme => useRemembered(KEY, Kept)[0] ?? 'system';

export function setTheme(theme: Theme): void {
  remember(KEY, theme);
  window.desktop.setTheme(theme);
}

/** Earlier versions kept the bare word, which is not JSON. */
const bareTheme = () => Kept.safeParse(localStorage.getItem(KEY)).data;

export const restoreTheme = () => setTheme(recall(KEY, Kept) ?? bareTheme() ?? 'system');
