import { useState, type ReactNode } from 'react';
import { TextEntry } from '../ui/TextEntry.tsx';

interface ListEntryProps {
  label: string;
  hint?: ReactNode;
  placeholder?: string;
  value: string[];
  onChange: (value: string[]) => void;
}

const join = (items: string[]) => items.map((item) => (item.includes(',') ? `"${item}"` : item)).join(', ');

const split = (text: string) =>
  [...text.matchAll(/\s*"([^"]*)"\s*(?=,|$)|[^,]+/g)].flatMap(
    ([bare, quoted]) => (quoted ?? bare).trim() || [],
  );

/** Items apart by commas. One that holds a comma, as a certificate's name does, goes in double quotes. */
export function ListEntry({ value, onChange, ...props }: ListEntryProps) {
  const [text, setText] = useState(join(value));
  function change(typed: string): void {
    setText(typed);
    onChange(split(typed));
  }
  return <TextEntry {...props} value={text} onChange={change} />;
}
