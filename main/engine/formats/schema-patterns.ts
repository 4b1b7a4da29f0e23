// A schema's patterns are other people's, so none may backtrack without end.
import type { CodeOptions } from 'ajv';
import { createContext, Script } from 'node:vm';
import { RE2JS } from 're2js';
import { malformed } from './cursor.ts';

type Engine = NonNullable<CodeOptions['regExp']>;

const MAX_MATCH_MS = 2000;

/** ajv tells patterns apart by their text. */
const engineOf = (compile: (pattern: string) => (text: string) => boolean): Engine =>
  Object.assign((pattern: string) => ({ test: compile(pattern), toString: () => pattern }), {
    code: 're2js',
  });

function inRe2(pattern: string) {
  const compiled = RE2JS.compile(RE2JS.translateRegExp(pattern));
  return (text: string) => compiled.test(text);
}

/** Only a script's timeout can interrupt a match. */
function againstTheClock(pattern: string) {
  const scope = createContext({ pattern: new RegExp(pattern, 'u') });
  const match = new Script('pattern.test(text)');
  return (text: string) => {
    try {
      return match.runInContext(Object.assign(scope, { text }), { timeout: MAX_MATCH_MS }) as boolean;
    } catch {
      malformed(`a pattern of its schema takes more than ${MAX_MATCH_MS / 1000} seconds to match`);
    }
  };
}

/** Refuses a pattern that RE2 lacks, such as one with a lookahead. */
export const RE2_ONLY = engineOf(inRe2);

/** As JSON Schema defines it. RE2 reads some patterns otherwise, such as `\s`, so it takes only those in Java's dialect. */
export const ANY_PATTERN = engineOf((pattern) => {
  try {
    return againstTheClock(pattern);
  } catch {
    return inRe2(pattern);
  }
});
