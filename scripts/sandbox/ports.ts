import { freePorts, isPortFree } from '../kafka/ports.ts';

export async function choosePort(wanted: number, onProgress: (message: string) => void): Promise<number> {
  if (wanted !== 0 && (await isPortFree(wanted))) return wanted;
  const { port } = await freePorts('port');
  if (wanted !== 0) onProgress(`Port ${wanted} is taken, so the sandbox uses ${port}.`);
  return port;
}
