import { formatAddressMap } from '../../shared/connections/connection-text.ts';
import type { Suggestion } from '../../shared/contract/clusters.ts';
import { Button } from '../ui/Button.tsx';

function wordsFor(suggestion: Suggestion): { lead: string; setting: string; action: string } {
  if (suggestion.kind === 'host-key')
    return {
      lead: 'If this is the server’s fingerprint:',
      setting: suggestion.fingerprint,
      action: 'Trust this key',
    };
  return {
    lead: suggestion.answers
      ? 'With this map it answers:'
      : 'If they are up, forward a port to each and map them:',
    setting: formatAddressMap(suggestion.entries),
    action: 'Use this map',
  };
}

export function SuggestedCure({ suggestion, onAccept }: { suggestion: Suggestion; onAccept: () => void }) {
  const { lead, setting, action } = wordsFor(suggestion);
  return (
    <div className="cure">
      <p>{lead}</p>
      <code>{setting}</code>
      <Button onClick={onAccept}>{action}</Button>
    </div>
  );
}
