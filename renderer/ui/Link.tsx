import type { ReactNode } from 'react';
import { navigate, type Route } from '../shell/navigation.ts';
import { onFirstClick } from './first-click.ts';
import './layout.css';

interface LinkProps {
  to: Route;
  children: ReactNode;
  className?: string;
  title?: string;
  current?: boolean;
}

export function Link({ to, className = 'link', current, ...props }: LinkProps) {
  return (
    <a
      href={`#${to.page}`}
      draggable={false}
      className={className}
      aria-current={current ? 'page' : undefined}
      onClick={(event) => {
        event.preventDefault();
        event.stopPropagation();
        onFirstClick(() => navigate(to))(event);
      }}
      {...props}
    />
  );
}
