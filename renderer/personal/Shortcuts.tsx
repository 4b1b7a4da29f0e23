import { Bookmark, X } from 'lucide-react';
import { act } from '../api/act.ts';
import { useQuery } from '../api/use-query.ts';
import { EntityLink } from '../catalog/links.tsx';
import { IconButton } from '../ui/Button.tsx';
import { Section } from '../ui/layout.tsx';
import './personal.css';
import { describeSearch } from './SavedSearches.tsx';
import { openSearch, usePersonal } from './store.ts';

export function Shortcuts({ cluster }: { cluster: string | undefined }) {
  const favourites = useQuery('personal.entities', { cluster, favouritesOnly: true }).data ?? [];
  const searches = usePersonal((view) => view.searches);
  if (favourites.length + searches.length === 0) return null;
  return (
    <Section title="Favourites and saved searches">
      <ul className="shortcuts">
        {favourites.map((entity) => (
          <li key={entity.id}>
            <EntityLink entity={entity} withIcon />
            {!entity.visible && <span className="muted">not visible</span>}
            <IconButton
              small
              icon={X}
              label={`Take ${entity.name} off the favourites`}
              onClick={() =>
                void act('personal.star', { cluster: entity.cluster, entity: entity.id, starred: false })
              }
            />
          </li>
        ))}
        {searches.map((saved) => (
          <li key={saved.name}>
            <Bookmark />
            <button
              type="button"
              className="link truncate"
              title={`In ${saved.search.in}: ${describeSearch(saved.search)}`}
              onClick={() => openSearch(saved)}
            >
              {saved.name}
            </button>
            <IconButton
              small
              icon={X}
              label={`Remove the search ${saved.name}`}
              onClick={() => void act('personal.removeSearch', { name: saved.name })}
            />
          </li>
        ))}
      </ul>
    </Section>
  );
}
