import type { Command } from 'commander';

export function addGlossaryCommands(program: Command): void {
  void program;
}
