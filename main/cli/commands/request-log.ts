import type { Command } from 'commander';

export function addRequestLogCommands(program: Command): void {
  void program;
}
