// What the cells of one row ask for.
import { Color, COLORS } from '../../../shared/contract/clusters.ts';
import { NameRule, RULE_KINDS } from '../../../shared/contract/glossary.ts';
import { isMemberField, isTextField } from '../../../shared/metadata/fields.ts';
import { RULE_KIND_PLURALS, splitList } from '../../../shared/wording/glossary.ts';
import { parseId } from '../../../shared/ids.ts';
import { isObject } from '../../../shared/json-object.ts';
import { fail } from '../../../shared/problem.ts';
import { BUILT_IN_TAGS } from '../../../shared/metadata/sensitive.ts';
import { parseJson, readJson } from '../formats/parse-json.ts';
import { checkedLabel } from '../glossary/definitions.ts';
import { checkedRule } from '../glossary/rules.ts';
import { checkSensitivity } from '../glossary/tags.ts';
import { isNone, type Cell } from './columns.ts';
import { textOf } from './subjects.ts';

export const SETS = { tags: 'tag:', terms: 'term:', synonyms: 'synonym:' } as const;

export interface Asked {
  values: [field: string, value: unknown][];
  /** `prefix` is that of the members' fields. An `exact` list removes what it lacks. */
  lists: { prefix: string; members: string[]; exact: boolean }[];
  /** The headers that became fields of one's own. */
  own: string[];
  /** A term's, which must be checked against the other terms. */
  parent?: string;
}

export interface Setting {
  replace: boolean;
  /** The rule that is saved under the row's name. */
  savedRule: unknown;
  /** Gives the spelling that the workspace already has for a field of one's own. */
  spell: (label: string) => string;
}

const YES = /^(true|yes|y|1|x|on|✓|✔|wahr|ja|vrai|oui)$/i;
const NO = /^(false|no|n|0|off|falsch|nein|faux|non)$/i;

function flagOf(cell: Cell): boolean | null {
  const text = textOf(cell);
  if (YES.test(text) || NO.test(text)) return YES.test(text);
  return isNone(text) ? null : fail('bad-input', `${cell.label} is “${text}”.`, 'Write yes or no.');
}

export function listOf({ label, value }: Pick<Cell, 'label' | 'value'>): string[] {
  if (isNone(value)) return [];
  const list =
    typeof value === 'string' ? (value.startsWith('[') && parseJson(value)) || splitList(value) : value;
  if (!Array.isArray(list) || !list.every((item) => typeof item === 'string'))
    fail('bad-input', `${label} is not a list of names.`, 'Separate them with commas, as in PII, tier-1.');
  return list.filter((item) => item.trim()).map((item) => checkedLabel(item, `name under ${label}`));
}

const textOrNone = (cell: Cell) => (isNone(cell.value) ? null : textOf(cell));

function colorOf(cell: Cell): string | null {
  const text = textOrNone(cell)?.toLowerCase();
  if (text === undefined) return null;
  const color = Color.safeParse({ purple: 'violet', yellow: 'amber' }[text] ?? text).data;
  return color ?? fail('bad-input', `There is no colour ${text}.`, `Use one of ${COLORS.join(', ')}.`);
}

const RULE_PARTS = ['appliesTo', 'kind', 'pattern', 'within', 'owner', 'tags', 'priority'];

/** A blank cell keeps what the saved rule has. */
function ruleOf(cells: Cell[], { savedRule, replace }: Setting): NameRule {
  const rule: Partial<NameRule> = NameRule.safeParse(savedRule).data ?? {};
  for (const cell of cells) {
    const { meaning } = cell;
    if (meaning === 'tags')
      rule.tags = [...(replace || isNone(cell.value) ? [] : (rule.tags ?? [])), ...listOf(cell)];
    else if (meaning === 'pattern')
      rule.pattern = Array.isArray(cell.value) ? listOf(cell).join(', ') : textOf(cell);
    else if (meaning === 'within' || meaning === 'owner') rule[meaning] = textOrNone(cell);
    else if (meaning === 'priority') {
      const text = textOrNone(cell) ?? '0';
      if (!/^[+-]?\d{1,15}([.,]0{1,2})?$/.test(text))
        fail('bad-input', `The priority is “${text}”.`, 'Give a whole number.');
      rule.priority = parseInt(text);
    } else {
      const word = textOf(cell).toLowerCase();
      rule.kind =
        RULE_KINDS.find((kind) => word === kind || word === RULE_KIND_PLURALS[kind]) ??
        fail('bad-input', `A rule cannot apply to ${word}.`, `Use one of ${RULE_KINDS.join(', ')}.`);
    }
  }
  if (rule.pattern === undefined) fail('bad-input', 'The rule has no pattern.', 'Give one, such as orders.*');
  return checkedRule(NameRule.parse({ kind: 'topic', ...rule }));
}

export function readCells(id: string, cells: Cell[], setting: Setting): Asked {
  const { kind, name = '' } = parseId(id) ?? {};
  const asked: Asked = { values: [], lists: [], own: [] };
  const set = (field: string, value: unknown) => void asked.values.push([field, value]);
  const ofRule = kind === 'rule' ? cells.filter(({ meaning }) => RULE_PARTS.includes(meaning ?? '')) : [];
  const isRaw = cells.some(({ meaning }) => meaning === 'fields');
  if (ofRule.length > 0 || (kind === 'rule' && !isRaw)) set('rule', ruleOf(ofRule, setting));

  for (const cell of cells.filter((each) => !ofRule.includes(each))) {
    const { meaning, label, value } = cell;
    const flagged = BUILT_IN_TAGS.find(
      (tag) => tag.toLowerCase() === label.replace(/^(contains|has|is)_|\?$/g, ''),
    );
    if (meaning === 'fields') {
      const { value: fields, broken } = typeof value === 'string' ? readJson(value) : { value };
      if (!isObject(fields))
        fail(
          'bad-input',
          `${label} is not an object of names and values.${broken ? ` ${broken}` : ''}`,
          'Write it like {"tier": 1}.',
        );
      asked.values.push(...Object.entries(fields));
    } else if (meaning === 'tags' || meaning === 'terms' || (meaning === 'synonyms' && kind === 'term'))
      asked.lists.push({
        prefix: SETS[meaning],
        members: listOf(cell),
        exact: setting.replace || isNone(value),
      });
    else if (kind === 'term' && meaning === 'parent' && !isNone(value)) asked.parent = textOf(cell);
    else if (
      meaning &&
      (isTextField(meaning) || (kind === 'term' && (meaning === 'parent' || meaning === 'steward')))
    )
      set(meaning, textOrNone(cell));
    else if (kind === 'tag' && meaning === 'color') set(meaning, colorOf(cell));
    else if (kind === 'tag' && (meaning === 'sensitive' || meaning === 'spreads')) {
      if (meaning === 'sensitive') checkSensitivity(name, flagOf(cell));
      set(meaning, flagOf(cell));
    } else if (flagged) {
      // A column such as PII, with yes or no. Kept as text, it would mask nothing.
      if (flagOf(cell)) asked.lists.push({ prefix: SETS.tags, members: [flagged], exact: false });
    } else if (isMemberField(label)) set(label, flagOf(cell));
    else if (meaning !== 'entity') {
      asked.own.push(setting.spell(label));
      set(setting.spell(label), isNone(value) ? null : value);
    }
  }
  return asked;
}
