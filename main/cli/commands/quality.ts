import type { Command } from 'commander';

export function addQualityCommands(program: Command): void {
  void program;
}
