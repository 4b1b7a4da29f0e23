import { expect, onTestFinished, test, vi } from 'vitest';
import { Output } from './output.ts';

const CSV = 'name,description\r\norders,"\x1b]0;title\x07\u202e"\r\n';

function printed(isTTY: boolean): unknown {
  const before = process.stdout.isTTY;
  onTestFinished(() => void (process.stdout.isTTY = before));
  process.stdout.isTTY = isTTY;
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  new Output(false).document(CSV);
  return write.mock.calls[0]?.[0];
}

test('an export cannot drive a terminal', () => {
  expect(printed(true)).toBe('name,description\norders,"\\u001b]0;title\\u0007\\u202e"\n');
});

test('an export reaches a file or a program unchanged', () => {
  expect(printed(false)).toBe(CSV);
});
