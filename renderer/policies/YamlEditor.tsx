import { defaultKeymap, history, historyKeymap, insertNewlineKeepIndent } from '@codemirror/commands';
import { setDiagnostics } from '@codemirror/lint';
import { EditorView, keymap, lineNumbers } from '@codemirror/view';
import { useEffect, useEffectEvent, useRef } from 'react';
import type { Problem } from '../../shared/problem.ts';
import '../sql/editor.css';

interface YamlEditorProps {
  initial: string;
  onChange: (text: string) => void;
  problem: Problem | null;
}

export function YamlEditor({ initial, onChange, problem }: YamlEditorProps) {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const open = useEffectEvent(() => initial);
  const changed = useEffectEvent(onChange);

  useEffect(() => {
    const view = (editor.current = new EditorView({
      parent: host.current ?? undefined,
      doc: open(),
      extensions: [
        lineNumbers(),
        history(),
        EditorView.lineWrapping,
        keymap.of([{ key: 'Enter', run: insertNewlineKeepIndent }, ...defaultKeymap, ...historyKeymap]),
        EditorView.contentAttributes.of({ 'aria-label': 'YAML' }),
        EditorView.updateListener.of(({ docChanged, state }) => docChanged && changed(state.doc.toString())),
      ],
    }));
    return () => view.destroy();
  }, []);

  useEffect(() => {
    const [view, place] = [editor.current, problem?.place];
    if (!view) return;
    const to = Math.min(place?.end ?? 0, view.state.doc.length);
    const marks =
      problem && place
        ? [{ from: Math.min(place.start, to), to, severity: 'error', message: problem.message } as const]
        : [];
    view.dispatch(setDiagnostics(view.state, marks));
  }, [problem]);

  return <div ref={host} className="sql-code" />;
}
