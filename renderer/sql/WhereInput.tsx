import type { EditorProps } from './CodeEditor.tsx';
import { Editor } from './Editor.tsx';

type WhereInputProps = Omit<EditorProps, 'label' | 'hint' | 'topic'> & { topic: string };

/** One line for a condition on a topic's records. Enter submits it. */
export const WhereInput = (props: WhereInputProps) => (
  <div className="where-input" data-invalid={props.problem ? true : undefined}>
    <span aria-hidden>WHERE</span>
    <Editor {...props} label="Where" hint="a condition, such as value.id = 7" />
  </div>
);
