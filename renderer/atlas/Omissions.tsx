import type { AtlasOmission } from '../../shared/contract/atlas.ts';
import { formatCount } from '../../shared/format.ts';
import './atlas.css';

const MOST_SHOWN = 200;

export const Omissions = ({ omitted }: { omitted: AtlasOmission[] }) => (
  <div className="atlas-omissions" role="group" aria-label="Left out">
    {omitted.map(({ reason, count, names }) => {
      const shown = names.slice(0, MOST_SHOWN);
      return (
        <details key={reason}>
          <summary>
            {reason} <span className="muted figure">({formatCount(count)})</span>
          </summary>
          <ul className="mono soft">
            {shown.map((name, at) => (
              <li key={at}>{name}</li>
            ))}
            {count > shown.length && <li className="muted">and {formatCount(count - shown.length)} more</li>}
          </ul>
        </details>
      );
    })}
  </div>
);
