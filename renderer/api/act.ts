import type { Input, MethodName } from '../../shared/contract/index.ts';
import { showProblem } from '../ui/Toasts.tsx';
import { api } from './client.ts';

/** For a change that the screen shows by itself: only a failure needs words. Returns whether it worked. */
export async function act<Name extends MethodName>(name: Name, input: Input<Name>): Promise<boolean> {
  const reply = await api.call(name, input);
  if (!reply.ok) showProblem(reply.problem);
  return reply.ok;
}
