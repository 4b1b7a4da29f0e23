import type { Command } from 'commander';

export function addServeCommands(program: Command): void {
  void program;
}
