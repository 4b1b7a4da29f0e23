import { lazy, Suspense, type ComponentProps } from 'react';
import { openDialog } from '../ui/DialogHost.tsx';

const EditorDialog = lazy(() => import('./EditorDialog.tsx'));

export const openEditor = (props: Omit<ComponentProps<typeof EditorDialog>, 'onClose'>): void =>
  openDialog((close) => (
    <Suspense>
      <EditorDialog {...props} onClose={close} />
    </Suspense>
  ));
