// What the glossary adds to an entity's metadata panel.
import { BookA, Plus, WandSparkles, X } from 'lucide-react';
import type { Entity } from '../../shared/contract/common.ts';
import type { RuleEffect } from '../../shared/contract/glossary.ts';
import { describeEffect } from '../../shared/wording/glossary.ts';
import { useQuery } from '../api/use-query.ts';
import { routeOf } from '../shell/navigation.ts';
import { Button } from '../ui/Button.tsx';
import { onFirstClick } from '../ui/first-click.ts';
import { Section } from '../ui/layout.tsx';
import { Link } from '../ui/Link.tsx';
import { Popover } from '../ui/Popover.tsx';
import './glossary.css';
import { LinkPicker, setLink } from './LinkPicker.tsx';

const MAX_CHOICES = 50;

export function LinkedTerms({ entity }: { entity: Entity }) {
  const { cluster, id } = entity;
  const { data: linked = [] } = useQuery('terms.of', { cluster, entity: id });
  function useChoices(typed: string) {
    const { data = [] } = useQuery('terms.list', { cluster });
    const has = (text: string) => text.toLowerCase().includes(typed.toLowerCase());
    return data
      .filter(({ name, synonyms }) => has(name) || synonyms.some(has))
      .slice(0, MAX_CHOICES)
      .map((term) => ({ ...term, note: has(term.name) ? undefined : term.synonyms.find(has) }));
  }
  return (
    <Section title="Terms">
      <div className="row tight wrap tag-editor">
        {linked.map((term) => (
          <span key={term.id} className="tag term-chip" title={term.description ?? term.name}>
            <BookA />
            <Link to={routeOf(term)} className="link truncate">
              {term.name}
            </Link>
            <button
              type="button"
              className="tag-remove"
              aria-label={`Unlink the term ${term.name}`}
              onClick={onFirstClick(() => void setLink(term.name, entity, false))}
            >
              <X />
            </button>
          </span>
        ))}
        <Popover
          label="Terms"
          trigger={
            <Button small variant="ghost" icon={Plus}>
              Link term
            </Button>
          }
        >
          <LinkPicker
            label="Term"
            useChoices={useChoices}
            linkedIds={linked.map((term) => term.id)}
            whenNone={(typed) =>
              `${typed ? 'No term matches.' : 'There are no terms yet.'} Add one under Glossary.`
            }
            onPick={({ name }, isLinked) => setLink(name, entity, isLinked)}
          />
        </Popover>
      </div>
    </Section>
  );
}

/** Says which rule gave a value, or why it did not. */
export const RuleNotes = ({ cluster, effects }: { cluster: string; effects: RuleEffect[] }) =>
  effects.map((effect) => (
    <p key={effect.field} className="rule-note" data-state={effect.state}>
      <WandSparkles />
      <Link to={{ page: 'glossary', cluster, tab: 'rules' }}>{describeEffect(effect)}</Link>
    </p>
  ));
