// For an app that Playwright cannot launch itself: one started by a script, or one whose inspector is fused off.
import { chromium, type Page } from '@playwright/test';
import type { Readable } from 'node:stream';
import { until } from '../../scripts/kafka/until.ts';

export const DEVTOOLS_FLAG = '--remote-debugging-port=0';

/** The window of an app that was started with `DEVTOOLS_FLAG`, found through its standard error. */
export async function attachToWindow(stderr: Readable): Promise<Page> {
  let log = '';
  stderr.on('data', (text) => (log += text));
  const [address] = await until('the app to start', () => /ws:\/\/\S+(?=\s)/.exec(log), {
    timeoutMs: 120_000,
  }).catch((cause) => Promise.reject(new Error(`No window opened.\n${log}`, { cause })));
  const context = (await chromium.connectOverCDP(address, { isLocal: true })).contexts()[0]!;
  context.setDefaultTimeout(30_000);
  return context.pages()[0] ?? context.waitForEvent('page');
}
