interface MaskNoticeProps {
  cluster: string | undefined;
  topic?: string;
  masked: string[];
  revealed: boolean;
  onReveal: () => void;
  onHide: () => void;
}

export const MaskNotice = (_props: MaskNoticeProps) => null;
