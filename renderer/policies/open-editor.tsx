import type { ComponentProps } from 'react';
import { openDialog } from '../ui/DialogHost.tsx';
import { EditorDialog } from './EditorDialog.tsx';

export const openEditor = (props: Omit<ComponentProps<typeof EditorDialog>, 'onClose'>): void =>
  openDialog((close) => <EditorDialog {...props} onClose={close} />);
