import { useState, type ReactNode } from 'react';
import { Button } from './Button.tsx';
import { Notice } from './Notice.tsx';

const AT_FIRST = 2;

/** Folds all but the first few, so that they leave room for the page. `what` follows "There are 3 more". */
export function Banners({ banners, what }: { banners: ReactNode[]; what: string }) {
  const [expanded, setExpanded] = useState(false);
  if (expanded || banners.length <= AT_FIRST + 1) return banners;
  const showAll = (
    <Button small onClick={() => setExpanded(true)}>
      Show
    </Button>
  );
  return (
    <>
      {banners.slice(0, AT_FIRST)}
      <Notice banner title={`There are ${banners.length - AT_FIRST} more ${what}.`} action={showAll} />
    </>
  );
}
