import { create } from 'zustand';
import { THEMES, type Theme } from '../../shared/desktop.ts';

const KEY = 'theme';

export const useTheme = create<{ theme: Theme }>(() => ({ theme: 'system' }));

export function setTheme(theme: Theme): void {
  localStorage.setItem(KEY, theme);
  useTheme.setState({ theme });
  window.desktop.setTheme(theme);
}

export const restoreTheme = () =>
  setTheme(THEMES.find((theme) => theme === localStorage.getItem(KEY)) ?? 'system');
