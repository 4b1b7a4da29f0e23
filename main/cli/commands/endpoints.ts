import type { Command } from 'commander';

export function addEndpointCommands(program: Command): void {
  void program;
}
