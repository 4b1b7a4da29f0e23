import { Command } from 'cmdk';
import { Bookmark, ChevronRight, Search } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { useEffect, useState, type ReactNode } from 'react';
import { COMMANDS } from '../../shared/commands.ts';
import type { Found } from '../../shared/contract/catalog.ts';
import type { SavedSearch } from '../../shared/contract/personal.ts';
import { plural } from '../../shared/format.ts';
import { sumOf } from '../../shared/lists.ts';
import { nameInStore, nounInStore, readableName } from '../../shared/store-ids.ts';
import { useQuery } from '../api/use-query.ts';
import { iconOfEntity, labelOf } from '../catalog/kinds.ts';
import { ClusterName } from '../clusters/labels.tsx';
import { useClusters, useHasSeveralClusters } from '../clusters/store.ts';
import { TagLine } from '../metadata/labels.tsx';
import { openSearch, useMineFirst, usePersonal } from '../personal/store.ts';
import { Badge } from '../ui/Badge.tsx';
import { useReturnFocus } from '../ui/focus.ts';
import '../ui/overlays.css';
import { runCommand, shortcutOf, usePalette } from './commands.ts';
import { navigate, routeOf } from './navigation.ts';

const MAX_RESULTS = 50;

interface Choice {
  key: string;
  content: ReactNode;
  run: () => void;
}

const close = () => usePalette.setState({ open: false });

function choose({ run }: Choice): void {
  close();
  run();
}

function Result({ found }: { found: Found }) {
  const Icon = iconOfEntity(found);
  const several = useHasSeveralClusters();
  const tags = [...new Set([...found.tags, ...(found.field?.schemaTags ?? [])])];
  return (
    <>
      <Icon />
      <span className="truncate">{nameInStore(found.id) ?? readableName(found)}</span>
      {!found.visible && <Badge>not visible</Badge>}
      {found.field && <code className="muted truncate">{found.field.type}</code>}
      <span className={tags.length > 0 ? 'grow palette-tags' : 'grow'}>
        <TagLine tags={tags} />
      </span>
      {found.owner && <span className="soft truncate palette-owner">{found.owner}</span>}
      {several && <ClusterName name={found.cluster} />}
      <span className="muted palette-kind">{labelOf(nounInStore(found.id) ?? found.kind)}</span>
    </>
  );
}

const commandsMatching = (text: string): Choice[] =>
  COMMANDS.filter(({ id, title }) => id !== 'search' && title.toLowerCase().includes(text.toLowerCase())).map(
    ({ id, title }) => ({
      key: id,
      run: () => runCommand(id),
      content: (
        <>
          <ChevronRight />
          <span className="grow">{title}</span>
          {shortcutOf(id) && <kbd>{shortcutOf(id)}</kbd>}
        </>
      ),
    }),
  );

const searchesMatching = (searches: SavedSearch[], text: string): Choice[] =>
  searches
    .filter(({ name }) => name.toLowerCase().includes(text.toLowerCase()))
    .map((saved) => ({
      key: `saved ${saved.name}`,
      run: () => openSearch(saved),
      content: (
        <>
          <Bookmark />
          <span className="grow truncate">{saved.name}</span>
        </>
      ),
    }));

function Group({ heading, choices }: { heading: string; choices: Choice[] }) {
  if (choices.length === 0) return null;
  return (
    <Command.Group heading={heading}>
      {choices.map((choice) => (
        <Command.Item key={choice.key} value={choice.key} onSelect={() => choose(choice)}>
          {choice.content}
        </Command.Item>
      ))}
    </Command.Group>
  );
}

export function Palette() {
  const [typed, setTyped] = useState('');
  const returnFocus = useReturnFocus();
  const query = typed.trim();
  const input = query ? { query, limit: MAX_RESULTS } : null;
  const { data: matches, problem, answered } = useQuery('catalog.search', input, { keepPrevious: true });
  const data = useMineFirst(matches) ?? [];
  const searches = usePersonal((view) => view.searches);
  const someUnread = useClusters(({ workspaces }) => workspaces.some(({ readProblem }) => readProblem));
  const { data: statuses = [] } = useQuery('sync.status', matches?.length === 0 ? {} : null);
  const unsampled = sumOf(statuses, ({ sampling }) => sampling.waiting);
  const noMatch = `Nothing matches.${someUnread ? ' A governance topic cannot be read, so tags and owners may be missing.' : ''}${unsampled > 0 ? ` The fields of ${plural(unsampled, 'topic')} are not known yet.` : ''}`;
  const shownQuery = answered?.query ?? '';
  // Enter must open what was named in full, whoever owns it.
  const isNamed = ({ name }: Found) => Number(name.toLowerCase() === shownQuery.toLowerCase());
  const results: Choice[] = data
    .toSorted((a, b) => isNamed(b) - isNamed(a))
    .map((found) => ({
      key: JSON.stringify([found.cluster, found.id]),
      content: <Result found={found} />,
      run: () => navigate(routeOf(found)),
    }));
  const commands = commandsMatching(shownQuery);
  const saved = searchesMatching(searches, shownQuery);
  const choices = [...results, ...saved, ...commands];

  const [picked, setPicked] = useState({ key: '', query: '' });
  const current = choices.find(({ key }) => key === picked.key && picked.query === shownQuery) ?? choices[0];

  // Enter may come before the answer to what was typed, and must not open a result of the letters before.
  const [enteredQuery, setEnteredQuery] = useState<string>();
  useEffect(() => {
    if (enteredQuery === shownQuery && current) choose(current);
  });

  return (
    <Dialog.Root open onOpenChange={close}>
      <Dialog.Portal>
        <Dialog.Overlay className="overlay" />
        <Dialog.Content
          className="dialog palette"
          aria-describedby={undefined}
          onCloseAutoFocus={returnFocus}
        >
          <Dialog.Title className="visually-hidden">Search and commands</Dialog.Title>
          <Command
            label="Search"
            shouldFilter={false}
            vimBindings={false}
            value={current?.key ?? ''}
            onValueChange={(key) => setPicked({ key, query: shownQuery })}
            onKeyDown={(event) => {
              if (event.key !== 'Enter' || query === shownQuery) return;
              event.preventDefault();
              setEnteredQuery(query);
            }}
          >
            <Search />
            <Command.Input
              value={typed}
              onValueChange={(text) => {
                setEnteredQuery(undefined);
                setTyped(text);
              }}
              maxLength={1000}
              placeholder="Find a topic, table, field, group or term, or run a command"
            />
            <Command.List>
              <Command.Empty>{problem?.message ?? noMatch}</Command.Empty>
              <Group
                heading={data.length === MAX_RESULTS ? `First ${MAX_RESULTS} results` : 'Results'}
                choices={results}
              />
              <Group heading="Saved searches" choices={saved} />
              <Group heading="Commands" choices={commands} />
            </Command.List>
          </Command>
          <footer className="row muted">
            Narrow with <kbd>tag:PII</kbd> <kbd>owner:payments</kbd> <kbd>cluster:prod</kbd>
            <span className="grow" />
            <kbd>↑↓</kbd> move <kbd>Enter</kbd> open
          </footer>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
