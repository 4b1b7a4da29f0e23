import { ArrowLeft, ArrowRight, type LucideIcon } from 'lucide-react';
import { Tabs as Primitive } from 'radix-ui';
import type { MouseEvent, ReactNode } from 'react';
import { formatCompact } from '../../shared/format.ts';
import { goBack, goForward, openTab, useNavigation } from '../shell/navigation.ts';
import { IconButton } from './Button.tsx';
import './layout.css';

interface PageProps {
  title: string;
  icon?: LucideIcon;
  /** In place of an icon. */
  mark?: ReactNode;
  /** Shown before the title. */
  crumbs?: ReactNode;
  /** Shown after the title. */
  badges?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

/** A header with back and forward, above a column that fills the window. */
export function Page({ title, icon: Icon, mark, crumbs, badges, actions, children }: PageProps) {
  const { back, forward } = useNavigation();
  return (
    <>
      <header className="page-header">
        <span className="page-history">
          <IconButton icon={ArrowLeft} label="Back" disabled={back.length === 0} onClick={goBack} />
          <IconButton icon={ArrowRight} label="Forward" disabled={forward.length === 0} onClick={goForward} />
        </span>
        {crumbs && <span className="page-crumbs">{crumbs}</span>}
        {Icon ? <Icon /> : mark}
        <h1 className="truncate" title={title}>
          {title}
        </h1>
        {badges}
        <span className="grow" />
        {actions}
      </header>
      {children}
    </>
  );
}

export const Toolbar = ({ children }: { children: ReactNode }) => <div className="toolbar">{children}</div>;

/** Padded content that scrolls. */
export const Scroll = ({ children }: { children: ReactNode }) => (
  <div className="scroll" tabIndex={0}>
    {children}
  </div>
);

export function Section({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ReactNode;
  children: ReactNode;
}) {
  return (
    <section className="section" aria-label={title}>
      <header className="row">
        <h2>{title}</h2>
        <span className="grow" />
        {aside}
      </header>
      {children}
    </section>
  );
}

export const Card = ({ children }: { children: ReactNode }) => <div className="card">{children}</div>;

export const Properties = ({ children }: { children: ReactNode }) => (
  <dl className="properties">{children}</dl>
);

export function Property({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div>
      <dt>{label}</dt>
      <dd>{children}</dd>
    </div>
  );
}

export const Stats = ({ children }: { children: ReactNode }) => <dl className="stats">{children}</dl>;

export function Stat({ label, note, children }: { label: string; note?: ReactNode; children: ReactNode }) {
  return (
    <div>
      <dt>{label}</dt>
      <dd className="stat-value">{children}</dd>
      {note && <dd className="stat-note">{note}</dd>}
    </div>
  );
}

export interface Tab {
  id: string;
  label: string;
  count?: number | null;
  content: ReactNode;
}

/** Radix moves the focus by script, which after any key press would draw the keyboard's ring on a click. */
const focusWithoutRing = ({ currentTarget }: MouseEvent<HTMLElement>) =>
  currentTarget.focus({ focusVisible: false });

/** The tabs of the current page. Only the open one is mounted. */
export function Tabs({ tabs, open }: { tabs: Tab[]; open: string | undefined }) {
  const value = (tabs.find(({ id }) => id === open) ?? tabs[0])?.id;
  return (
    <Primitive.Root className="tabs" value={value} onValueChange={openTab}>
      <Primitive.List className="tab-list">
        {tabs.map(({ id, label, count }) => (
          <Primitive.Trigger key={id} value={id} onMouseDown={focusWithoutRing}>
            {label}
            {count != null && <span className="tab-count">{formatCompact(count)}</span>}
          </Primitive.Trigger>
        ))}
      </Primitive.List>
      {tabs.map(({ id, content }) => (
        <Primitive.Content key={id} value={id} className="tab-panel" tabIndex={-1}>
          {content}
        </Primitive.Content>
      ))}
    </Primitive.Root>
  );
}
