import type { LucideIcon } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { useReturnFocus } from './focus.ts';
import './overlays.css';

export interface MenuItem {
  label: string;
  icon: LucideIcon;
  /** The letter that runs it without the menu. */
  key?: string;
  run: () => void;
}

interface MenuProps {
  label: string;
  heading?: ReactNode;
  /** Where in the window it opens. */
  at: { x: number; y: number };
  /** Lines are drawn between them. */
  groups: MenuItem[][];
  onClose: () => void;
}

/** A menu at a point. It is open for as long as it is rendered. */
export function Menu({ label, heading, at, groups, onClose }: MenuProps) {
  const returnFocus = useReturnFocus();
  return (
    <DropdownMenu.Root open modal={false} onOpenChange={onClose}>
      {createPortal(
        <DropdownMenu.Trigger
          aria-hidden
          tabIndex={-1}
          style={{ position: 'fixed', left: at.x, top: at.y }}
        />,
        document.body,
      )}
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className="popover menu"
          aria-label={label}
          aria-labelledby={undefined}
          align="start"
          sideOffset={4}
          collisionPadding={12}
          onCloseAutoFocus={returnFocus}
          onKeyDown={(event) => {
            const item = groups.flat().find(({ key }) => key === event.key);
            if (!item || event.ctrlKey || event.metaKey) return;
            event.preventDefault();
            onClose();
            item.run();
          }}
        >
          {heading && <DropdownMenu.Label className="menu-heading truncate">{heading}</DropdownMenu.Label>}
          {groups
            .filter((items) => items.length > 0)
            .map((items, index) => (
              <DropdownMenu.Group key={index}>
                {items.map(({ label, icon: Icon, key, run }) => (
                  <DropdownMenu.Item key={label} aria-keyshortcuts={key} onSelect={run}>
                    <Icon />
                    <span className="grow">{label}</span>
                    {key && <kbd aria-hidden>{key.toUpperCase()}</kbd>}
                  </DropdownMenu.Item>
                ))}
              </DropdownMenu.Group>
            ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
