import type { Connection } from '../clusters/connections.ts';

/** Whether a topic or a group is one that Headwater keeps for any of these connections' workspaces. */
export const isHeadwaterName = (connections: Connection[], name: string): boolean =>
  connections.some(({ governanceTopic }) => `${name}-`.startsWith(`${governanceTopic}-`));
