import { expect, test } from 'vitest';
import { freePorts, isPortFree } from './ports.ts';

test('a port is given once though nothing listens on it yet, and is none that the system hands out', async () => {
  const ports: number[] = [];
  // Of so many drawn by chance, some would be the same.
  while (ports.length < 400) ports.push((await freePorts('port')).port);
  expect(new Set(ports).size).toBe(ports.length);
  expect(Math.max(...ports)).toBeLessThan(32_768);
  expect(await isPortFree(ports[0]!)).toBe(true);
});
