import type { Command } from 'commander';

export function addProducerCommands(program: Command): void {
  void program;
}
