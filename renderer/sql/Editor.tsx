import { onDemand } from '../shell/on-demand.tsx';
import './editor.css';

/** CodeMirror is large, so it is loaded when it is first shown. */
export const Editor = onDemand(async () => (await import('./CodeEditor.tsx')).CodeEditor);
