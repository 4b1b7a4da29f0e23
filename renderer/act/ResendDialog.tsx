import type { Position } from '../../shared/contract/messages.ts';

export const ResendDialog = (_props: {
  cluster: string;
  topic: string;
  positions: Position[];
  mode: 'resend' | 'redrive' | 'edit';
  onClose: () => void;
}) => null;
