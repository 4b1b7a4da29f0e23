import { Toolbar } from '../ui/layout.tsx';

export function MessagesTab(props: {
  cluster: string;
  topic: string;
  startAt?: { partition: number; offset: string };
}) {
  return <Toolbar>{props.topic}</Toolbar>;
}
