// Patterns come from other people's configs, so they run on an engine that cannot backtrack without end.
import { RE2JS } from 're2js';

/** Null for what RE2 lacks, such as a lookahead. */
export function compile(pattern: string): RE2JS | null {
  try {
    return RE2JS.compile(pattern);
  } catch {
    return null;
  }
}

export function wholeMatcher(pattern: string): (text: string) => boolean {
  const compiled = compile(pattern);
  return (text) => compiled?.matches(text) ?? false;
}
