import { useState } from 'react';
import { specOf, type ActionName } from '../../shared/policies/actions.ts';
import type { Definition } from '../../shared/policies/definition.ts';
import { readPolicy } from '../../shared/policies/read-yaml.ts';
import { writePolicy } from '../../shared/policies/write-yaml.ts';
import { toProblem, type Reply } from '../../shared/problem.ts';

export type View = 'form' | 'yaml';

function read(text: string): Reply<Definition> {
  try {
    return { ok: true, value: readPolicy(text).definition };
  } catch (error) {
    return { ok: false, problem: toProblem(error) };
  }
}

function blank(action: ActionName): Definition {
  const { usualTag, initial } = specOf(action);
  return { name: '', description: '', when: { tag: usualTag, names: [] }, do: action, with: initial };
}

/** One policy as a form and as a text. The text is what is saved, and stays as written until the form is edited. */
export function useDraft(saved: string | undefined, action: ActionName) {
  const [state, setState] = useState(() => {
    const reply = saved === undefined ? null : read(saved);
    const form = reply?.ok ? reply.value : blank(action);
    const text = saved ?? writePolicy(form);
    const view: View = reply?.ok === false ? 'yaml' : 'form';
    // `formText` is the text that the form stands for, also while that is unfinished.
    return { view, form, text, formText: view === 'form' ? text : null, base: reply?.ok ? text : undefined };
  });
  const { view, form, text, formText, base } = state;
  const reply = read(text);
  return {
    view,
    form,
    text,
    reply,
    setText: (next: string) => setState((earlier) => ({ ...earlier, text: next })),
    setForm(next: Definition): void {
      const written = writePolicy(next, base);
      setState({ ...state, form: next, text: written, formText: written });
    },
    /** False if the form cannot show the text. */
    show(next: View): boolean {
      if (next === 'yaml' || text === formText) setState({ ...state, view: next });
      else if (reply.ok) setState({ view: next, form: reply.value, text, formText: text, base: text });
      else return false;
      return true;
    },
  };
}
