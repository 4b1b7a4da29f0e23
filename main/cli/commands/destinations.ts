import type { Command } from 'commander';

export function addDestinationCommands(program: Command): void {
  void program;
}
