import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  type CompletionContext,
} from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { SQLDialect } from '@codemirror/lang-sql';
import { bracketMatching, HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { setDiagnostics } from '@codemirror/lint';
import { EditorState } from '@codemirror/state';
import { EditorView, keymap, lineNumbers, placeholder, tooltips } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { useEffect, useEffectEvent, useRef } from 'react';
import type { Problem } from '../../shared/problem.ts';
import { SQL_FUNCTIONS } from '../../shared/payloads/sql-words.ts';
import { api } from '../api/client.ts';
import { catalogOf } from './catalog.ts';
import { suggest } from './suggestions.ts';

export interface EditorProps {
  label: string;
  hint: string;
  cluster: string | undefined;
  /** With it the text is a condition on that topic, on one line, and Enter submits. Else Ctrl+Enter does. */
  topic?: string;
  value: string;
  onChange: (value: string) => void;
  onSubmit: (value: string) => void;
  /** It is marked if its place is in the present text. */
  problem?: Problem | null;
}

const CHECK_AFTER_MS = 600;

const dialect = SQLDialect.define({
  keywords:
    `select distinct all from where group by having order asc desc nulls limit as join left inner cross outer on
    union intersect except with and or not in is like ilike glob regexp between escape exists case when then else end cast
    collate filter over true false null`.replace(/\s+/g, ' '),
  builtin: [...SQL_FUNCTIONS.keys()].join(' '),
  types: 'integer real numeric text',
  identifierQuotes: '"`',
});

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.typeName], color: 'var(--violet)' },
  { tag: tags.standard(tags.name), color: 'var(--blue)' },
  { tag: tags.string, color: 'var(--green)' },
  { tag: tags.special(tags.string), color: 'var(--teal)' },
  { tag: [tags.number, tags.bool, tags.null], color: 'var(--orange)' },
  { tag: tags.comment, color: 'var(--text-muted)' },
]);

const oneLine = EditorState.transactionFilter.of((change) => {
  if (change.newDoc.lines === 1) return change;
  const insert = change.newDoc.sliceString(0, undefined, ' ');
  return { changes: { from: 0, to: change.startState.doc.length, insert }, selection: change.selection };
});

function mark(view: EditorView, problem: Problem | null | undefined): void {
  const text = view.state.doc.toString();
  const place = problem?.place;
  // Its caller may have trimmed the text.
  const shift = place?.text.trim() === text.trim() ? text.indexOf(place.text) : -1;
  if (!problem || !place || shift < 0) return view.dispatch(setDiagnostics(view.state, []));
  const message = `${problem.message} ${problem.remedy}`;
  const marked = { from: place.start + shift, to: place.end + shift, severity: 'error', message } as const;
  view.dispatch(setDiagnostics(view.state, [marked]));
}

export function CodeEditor({ label, hint, cluster, topic, value, onChange, onSubmit, problem }: EditorProps) {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const isCondition = topic !== undefined;
  const initial = useEffectEvent(() => value);
  const changed = useEffectEvent((text: string) => text !== value && onChange(text));
  const submit = useEffectEvent((view: EditorView) => (onSubmit(view.state.doc.toString()), true));
  const complete = useEffectEvent(async ({ state, pos, explicit }: CompletionContext) => {
    const text = state.doc.toString();
    if (
      !explicit &&
      !/(?:\b[a-z_]\w*|[\w"\]]\.|\b(?:from|join)\s+"?[\w.-]*)$/i.test(text.slice(Math.max(0, pos - 300), pos))
    )
      return null;
    const found = await suggest(text, pos, catalogOf(cluster), topic);
    // With a whole word typed, Enter should go on, not pick a longer one.
    const typed = text.slice(found?.from, pos).toLowerCase();
    return !explicit && found?.options.some((option) => option.label.toLowerCase() === typed) ? null : found;
  });

  useEffect(() => {
    const doc = initial();
    const view = new EditorView({
      parent: host.current ?? undefined,
      doc,
      selection: { anchor: doc.length },
      extensions: [
        isCondition ? oneLine : [lineNumbers(), EditorView.lineWrapping],
        dialect.language,
        syntaxHighlighting(colours),
        history(),
        bracketMatching(),
        closeBrackets(),
        placeholder(hint),
        tooltips({ parent: document.body }),
        autocompletion({ override: [(context) => complete(context)], icons: false }),
        keymap.of([
          { key: 'Mod-Enter', run: (each) => submit(each) },
          ...(isCondition ? [{ key: 'Enter', run: (each: EditorView) => submit(each) }] : []),
          { key: 'Tab', run: acceptCompletion },
          ...closeBracketsKeymap,
          ...defaultKeymap,
          ...historyKeymap,
        ]),
        EditorView.contentAttributes.of({ 'aria-label': label, 'aria-multiline': String(!isCondition) }),
        EditorView.updateListener.of(({ docChanged, state }) => docChanged && changed(state.doc.toString())),
      ],
    });
    editor.current = view;
    if (!isCondition) view.focus();
    return () => view.destroy();
  }, [isCondition, label, hint]);

  useEffect(() => {
    const view = editor.current;
    if (!view) return;
    if (view.state.doc.toString() !== value) {
      const insert = view.state.toText(value);
      view.dispatch({
        changes: { from: 0, to: view.state.doc.length, insert },
        selection: { anchor: insert.length },
      });
    }
    mark(view, problem);
    if (value.trim() === '' || problem?.place?.text.trim() === value.trim()) return;
    let current = true;
    async function check(shown: EditorView) {
      const reply = await api.call('sql.check', { text: value, kind: isCondition ? 'condition' : 'query' });
      const place = reply.ok ? reply.value?.place : undefined;
      // What is only unfinished is no mistake yet.
      if (current && reply.ok && place && place.start < place.end) mark(shown, reply.value);
    }
    const timer = setTimeout(() => void check(view), CHECK_AFTER_MS);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [value, problem, isCondition]);

  return <div ref={host} className="sql-code" />;
}
