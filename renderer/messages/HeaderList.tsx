import { useState } from 'react';
import type { Message } from '../../shared/contract/messages.ts';
import type { Payload } from '../../shared/contract/payload.ts';
import { isDeadLetterHeader } from '../../shared/payloads/dead-letters.ts';
import { formatCount } from '../../shared/format.ts';
import { bytesOf, hexOf, integerOf, textOf } from '../../shared/payloads/payload-bytes.ts';
import { Button } from '../ui/Button.tsx';
import { Select } from '../ui/inputs.tsx';
import type { FieldMenu, Target } from './field-menu.tsx';
import { isHidden } from './fields.ts';
import { visible } from './lines.ts';
import { Inline } from './values.tsx';

const SHOWN_CHARS = 600;
const PAGE = 200;
const LABELS = { text: 'Text', integer: 'Integer', hex: 'Hex' };

type Reading = keyof typeof LABELS;
type Header = Message['headers'][number];

function read(value: Payload, reading: Reading): string {
  if (reading === 'integer') return String(integerOf(value));
  return reading === 'hex' ? hexOf(bytesOf(value), ' ') : textOf(value);
}

function HeaderRow({
  header: { key, value },
  isLast,
  menu,
}: {
  header: Header;
  isLast: boolean;
  menu: FieldMenu;
}) {
  const readable = value.bytes > 0 && !isHidden(value);
  const readings: Reading[] = integerOf(value) === null ? ['text', 'hex'] : ['text', 'integer', 'hex'];
  // Only a header that is known to be a number is shown as one unasked.
  const binary = readings.includes('integer') && isDeadLetterHeader(key.text) ? 'integer' : 'hex';
  const [reading, setReading] = useState<Reading>(value.format === 'hex' ? binary : 'text');
  const whole = !isHidden(value) && !value.truncated;
  const target: Target = {
    field: { side: 'headers', steps: [key.text] },
    masked: isHidden(value),
    text: whole ? () => read(value, reading) : null,
    literal: whole && isLast && value.format !== 'absent' ? JSON.stringify(value.text) : null,
  };
  const start = read({ ...value, text: value.text.slice(0, SHOWN_CHARS) }, reading);
  return (
    <div>
      <dt>
        <Inline payload={key} absent="" maxChars={SHOWN_CHARS} />
      </dt>
      <dd>
        <button
          type="button"
          className="field-value grow"
          aria-haspopup="menu"
          onClick={(event) => menu.onClick(event, target)}
        >
          {readable ? (
            <span className="mono" data-token={reading === 'integer' ? 'number' : undefined}>
              {visible(start)}
              {(value.truncated || value.text.length > SHOWN_CHARS) && '…'}
            </span>
          ) : (
            <Inline payload={value} absent="null" maxChars={SHOWN_CHARS} />
          )}
        </button>
        {readable && (
          <Select
            label={`Read ${visible(key.text.slice(0, 100))} as`}
            value={reading}
            onChange={setReading}
            options={readings.map((each) => ({ value: each, label: LABELS[each] }))}
          />
        )}
      </dd>
    </div>
  );
}

export function HeaderList({ record: { headers }, menu }: { record: Message; menu: FieldMenu }) {
  const [limit, setLimit] = useState(PAGE);
  if (headers.length === 0) return <p className="payload-view muted">This record has no headers.</p>;
  const last = new Map(headers.map(({ key }, index) => [key.text, index]));
  return (
    <section aria-label="Headers" className="message-headers">
      <dl>
        {headers.slice(0, limit).map((header, index) => (
          <HeaderRow key={index} header={header} isLast={last.get(header.key.text) === index} menu={menu} />
        ))}
      </dl>
      {headers.length > limit && (
        <Button small onClick={() => setLimit(limit + PAGE)}>
          Show more of {formatCount(headers.length)}
        </Button>
      )}
    </section>
  );
}
