import type { Grade } from '../../shared/contract/lineage.ts';
import type { Clue } from '../../shared/contract/producers.ts';
import { Badge, type Tone } from '../ui/Badge.tsx';
import { Age } from '../ui/values.tsx';
import './evidence.css';

export const GRADE_MEANINGS: Record<Grade, string> = {
  observed: 'A broker or a log showed it',
  declared: 'A person, a config or a document says so',
  inferred: 'Worked out from names or samples',
  permitted: 'An ACL allows it, which does not say that it happens',
};

const TONES: Record<Grade, Tone> = {
  observed: 'ok',
  declared: 'accent',
  inferred: 'warning',
  permitted: 'neutral',
};

export const GradeBadge = ({ grade }: { grade: Grade }) => (
  <Badge tone={TONES[grade]} title={GRADE_MEANINGS[grade]}>
    {grade}
  </Badge>
);

/** The steps from a producer to an application. The chain is as strong as its weakest. */
export const Clues = ({ clues }: { clues: Clue[] }) => (
  <ol className="clues">
    {clues.map(({ grade, text, lastSeen }, at) => (
      <li key={at}>
        <GradeBadge grade={grade} />
        <span>{text}</span>
        <span className="muted">{lastSeen && <Age time={lastSeen} />}</span>
      </li>
    ))}
  </ol>
);
