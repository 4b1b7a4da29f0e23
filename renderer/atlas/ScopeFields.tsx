import type { AtlasScope } from '../../shared/contract/atlas.ts';
import { TextEntry } from '../ui/TextEntry.tsx';

export const ScopeFields = ({
  scope,
  onChange,
}: {
  scope: AtlasScope;
  onChange: (scope: AtlasScope) => void;
}) => (
  <>
    <div className="field-pairs">
      <TextEntry
        label="Namespace"
        hint="What follows the @ in orders@primary."
        value={scope.namespace}
        onChange={(namespace) => onChange({ ...scope, namespace })}
      />
      <TextEntry
        label="Glossary"
        hint="Where a push puts new terms."
        value={scope.glossary}
        onChange={(glossary) => onChange({ ...scope, glossary })}
      />
    </div>
    <TextEntry
      label="Topics"
      placeholder="All, or patterns such as shop.*, orders"
      value={scope.topics.join(',')}
      onChange={(typed) => onChange({ ...scope, topics: typed.split(',') })}
    />
  </>
);
