import { ChevronDown } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button } from './Button.tsx';
import { Menu, type MenuItem } from './Menu.tsx';

export function MenuButton({
  label,
  groups,
  children = label,
}: {
  label: string;
  groups: MenuItem[][];
  children?: ReactNode;
}) {
  const [at, setAt] = useState<{ x: number; y: number }>();
  return (
    <span className="row" onClick={(event) => event.stopPropagation()}>
      <Button
        small
        aria-label={label}
        aria-haspopup="menu"
        onClick={({ currentTarget }) => {
          const { left, bottom } = currentTarget.getBoundingClientRect();
          setAt({ x: left, y: bottom });
        }}
      >
        {children}
        <ChevronDown />
      </Button>
      {at && <Menu label={label} at={at} groups={groups} onClose={() => setAt(undefined)} />}
    </span>
  );
}
