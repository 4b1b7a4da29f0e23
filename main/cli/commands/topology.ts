import type { Command } from 'commander';

export function addTopologyCommands(program: Command): void {
  void program;
}
