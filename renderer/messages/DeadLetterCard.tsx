import { MailWarning } from 'lucide-react';
import type { ReactNode } from 'react';
import type { DeadLetter } from '../../shared/payloads/dead-letters.ts';
import { CopyButton } from '../ui/Button.tsx';
import { Properties, Property } from '../ui/layout.tsx';
import { Link } from '../ui/Link.tsx';
import { Unknown } from '../ui/values.tsx';
import { visible } from './lines.ts';

const MESSAGE_CHARS = 600;
const TRACE_CHARS = 50_000;

const STAGES = new Map([
  ['KEY_CONVERTER', 'Converting the key'],
  ['VALUE_CONVERTER', 'Converting the value'],
  ['HEADER_CONVERTER', 'Converting the headers'],
  ['TRANSFORMATION', 'A transformation'],
  ['TASK_PUT', 'Writing to the sink'],
  ['KEY_DESERIALIZER', 'Reading the key'],
]);

const shortened = (text: string, maxChars = 200) =>
  visible(text.slice(0, maxChars)) + (text.length > maxChars ? '…' : '');

const ClassName = ({ name }: { name: string }) => (
  <span title={shortened(name)}>{shortened(name.slice(name.lastIndexOf('.') + 1))}</span>
);

function Origin({
  cluster,
  origin: { topic, partition, offset },
}: {
  cluster: string;
  origin: DeadLetter['origin'];
}) {
  if (topic === null) return <Unknown why="No header names a topic" />;
  const startAt = partition !== null && offset !== null ? { partition, offset } : undefined;
  return (
    <Link className="link text-link" to={{ page: 'topic', cluster, name: topic, tab: 'messages', startAt }}>
      {topic}
      {startAt && `, partition ${partition}, offset ${offset}`}
    </Link>
  );
}

interface DeadLetterCardProps {
  cluster: string;
  letter: DeadLetter;
  action?: ReactNode;
}

export function DeadLetterCard({
  cluster,
  letter: { framework, origin, cause, failures },
  action,
}: DeadLetterCardProps) {
  const { consumer, task, stage, stageClass, exception, wrapped, message, stackTrace } = cause;
  const thrown = wrapped ?? exception;
  return (
    <section className="dead-letter" aria-label="Dead letter" data-tone="warning">
      <header className="row">
        <MailWarning className="toned" />
        <h3 className="truncate grow">
          Dead letter from {framework === 'connect' ? 'Kafka Connect' : 'Spring Kafka'}
          {failures > 1 && <span className="muted"> · failed {failures} times</span>}
        </h3>
        {action}
      </header>
      {(thrown ?? message) && (
        <p>
          {thrown && (
            <strong>
              <ClassName name={thrown} />
              {message && ': '}
            </strong>
          )}
          {message && shortened(message, MESSAGE_CHARS)}
        </p>
      )}
      <Properties>
        <Property label="Original">
          <Origin cluster={cluster} origin={origin} />
        </Property>
        {consumer && (
          <Property label={framework === 'connect' ? 'Connector' : 'Group'}>
            {shortened(consumer)}
            {task && `, task ${shortened(task)}`}
          </Property>
        )}
        {stage && (
          <Property label="Stage">
            <span title={shortened(`${stage} ${stageClass ?? ''}`)}>
              {STAGES.get(stage) ?? shortened(stage)}
            </span>
          </Property>
        )}
      </Properties>
      {stackTrace && (
        <details>
          <summary>Stack trace</summary>
          <CopyButton text={stackTrace} label="Copy the stack trace" />
          <pre tabIndex={0}>
            {stackTrace.slice(0, TRACE_CHARS).split(/\r?\n/).map(visible).join('\n')}
            {stackTrace.length > TRACE_CHARS && '…'}
          </pre>
        </details>
      )}
    </section>
  );
}
