import type { Command } from 'commander';

export function addPersonalCommands(program: Command): void {
  void program;
}
