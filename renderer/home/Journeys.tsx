import { ArrowRight, ShieldAlert, Waypoints } from 'lucide-react';
import { iconOf } from '../catalog/kinds.ts';
import { Link } from '../ui/Link.tsx';
import './home.css';

const JOURNEYS = [
  {
    page: 'producers',
    icon: iconOf('producer'),
    question: 'Who is writing?',
    answer: 'A producer’s owner, rate and quota',
  },
  {
    page: 'lineage',
    icon: Waypoints,
    question: 'Where does this data go?',
    answer: 'Every reader and store downstream',
  },
  {
    page: 'access',
    icon: ShieldAlert,
    question: 'Is this access right?',
    answer: 'What is granted, against what is used',
  },
] as const;

export const Journeys = () => (
  <div className="journeys">
    {JOURNEYS.map(({ page, icon: Icon, question, answer }) => (
      <Link key={page} to={{ page }} className="journey">
        <span className="journey-icon">
          <Icon />
        </span>
        <span className="grow">
          <strong>{question}</strong>
          <span className="muted">{answer}</span>
        </span>
        <ArrowRight />
      </Link>
    ))}
  </div>
);
