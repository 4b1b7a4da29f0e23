import { Check, Copy, type LucideIcon } from 'lucide-react';
import { useEffect, useState, type ComponentProps } from 'react';
import './button.css';
import { Spinner } from './Spinner.tsx';

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'default' | 'primary' | 'ghost' | 'danger';
  icon?: LucideIcon;
  busy?: boolean;
  small?: boolean;
}

export function Button({ variant = 'default', icon: Icon, busy, small, children, ...props }: ButtonProps) {
  return (
    <button
      type="button"
      className="button"
      data-variant={variant}
      data-small={small || undefined}
      data-square={children === undefined || undefined}
      {...props}
      disabled={props.disabled || busy}
    >
      {busy ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...props }: ButtonProps & { icon: LucideIcon; label: string }) {
  return <Button variant="ghost" aria-label={label} title={label} {...props} />;
}

interface CopyButtonProps {
  text: string | (() => string);
  label: string;
  icon?: LucideIcon;
}

export function CopyButton({ text, label, icon = Copy }: CopyButtonProps) {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), 1500);
    return () => clearTimeout(timer);
  }, [copied]);
  const copy = () => {
    window.desktop.copyText(typeof text === 'string' ? text : text());
    setCopied(true);
  };
  return <IconButton small icon={copied ? Check : icon} label={copied ? 'Copied' : label} onClick={copy} />;
}
