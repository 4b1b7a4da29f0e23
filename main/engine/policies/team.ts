// The policies on the governance topic. Nothing here is trusted.
import type { Definition } from '../../../shared/policies/definition.ts';
import { readPolicy } from '../../../shared/policies/read-yaml.ts';
import { parseId } from '../../../shared/ids.ts';
import { POLICY_TEXT_FIELD } from '../../../shared/metadata/fields.ts';
import { problem, toProblem, type Reply } from '../../../shared/problem.ts';
import { inScheme } from '../glossary/tag-rules.ts';
import type { Store } from '../store/store.ts';

export interface TeamPolicy {
  text: string;
  conflict: boolean;
}

const MAX_REMEMBERED = 500;
const remembered = new Map<string, Reply<Definition>>();

function read(name: string, text: string): Reply<Definition> {
  try {
    const { definition } = readPolicy(text);
    if (definition.name === name) return { ok: true, value: definition };
    const message = `The text of ${name} calls it ${definition.name}.`;
    return { ok: false, problem: problem('bad-policy', message, 'Correct the name in the text.') };
  } catch (error) {
    return { ok: false, problem: toProblem(error) };
  }
}

/** Lists and rounds meet the same few texts again and again, so each is parsed once. */
export function definitionOf(name: string, text: string): Reply<Definition> {
  const key = `${name}\n${text}`;
  if (remembered.size >= MAX_REMEMBERED) remembered.clear();
  const reply = remembered.get(key) ?? read(name, text);
  remembered.set(key, reply);
  return reply;
}

/** By name. Another program may have written the definition as an object, whose JSON is YAML too. */
export function teamPolicies(store: Store, workspace: number): Map<string, TeamPolicy> {
  const rows = store.all<{ subject: string; text: string; conflict: number }>(
    `SELECT subject, iif(json_type(value) = 'text', value ->> '$', value) AS text, conflict FROM fields p
     WHERE workspace = @workspace AND ${inScheme('policy')} AND field = '${POLICY_TEXT_FIELD}' AND value != 'null'
       AND NOT EXISTS (SELECT 1 FROM fields WHERE workspace = @workspace AND subject = p.subject
         AND field = 'exists' AND value = 'false')`,
    { workspace },
  );
  return new Map(
    rows.flatMap(({ subject, text, conflict }) => {
      const entity = parseId(subject);
      return entity?.kind === 'policy' ? [[entity.name, { text, conflict: conflict === 1 }]] : [];
    }),
  );
}
