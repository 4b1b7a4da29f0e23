import { lazy, Suspense } from 'react';
import type { EditorProps } from './CodeEditor.tsx';
import './editor.css';

const CodeEditor = lazy(() => import('./CodeEditor.tsx'));

/** CodeMirror is large, so it is loaded when it is first shown. */
export const Editor = (props: EditorProps) => (
  <Suspense>
    <CodeEditor {...props} />
  </Suspense>
);
