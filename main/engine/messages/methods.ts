import type { messageMethods, messageStreams } from '../../../shared/contract/messages.ts';
import type { Context, Handlers, StreamHandlers } from '../context.ts';

export const messageHandlers: (context: Context) => Handlers<typeof messageMethods> = () => ({});

export const messageStreamHandlers: (context: Context) => StreamHandlers<typeof messageStreams> = () => ({});
