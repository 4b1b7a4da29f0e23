import type { Command } from 'commander';

export function addAtlasCommands(program: Command): void {
  void program;
}
