import { Download, FileCode2, Image, Shapes } from 'lucide-react';
import { useState } from 'react';
import type { TopologyView } from '../../shared/contract/topology.ts';
import { toProblem, unwrap } from '../../shared/problem.ts';
import { api } from '../api/client.ts';
import { Button } from '../ui/Button.tsx';
import { Menu } from '../ui/Menu.tsx';
import { showProblem, showToast } from '../ui/Toasts.tsx';

/** Chromium draws nothing on a larger canvas. */
const MAX_SIDE_PX = 16_000;
const FORMATS = [
  { format: 'png', label: 'PNG', extension: 'png', icon: Image },
  { format: 'svg', label: 'SVG', extension: 'svg', icon: Shapes },
  { format: 'mermaid', label: 'Mermaid', extension: 'mmd', icon: FileCode2 },
] as const;

async function drawPng(view: TopologyView): Promise<string | undefined> {
  const svg = unwrap(await api.call('topology.render', { ...view, format: 'svg' }));
  const image = Object.assign(document.createElement('img'), {
    src: `data:image/svg+xml,${encodeURIComponent(svg)}`,
  });
  await image.decode();
  const scale = Math.min(2, MAX_SIDE_PX / Math.max(image.width, image.height));
  const canvas = Object.assign(document.createElement('canvas'), {
    width: image.width * scale,
    height: image.height * scale,
  });
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL().split(',')[1];
}

async function save(view: TopologyView, { format, extension }: (typeof FORMATS)[number]): Promise<void> {
  const chosen = await window.desktop.chooseFile(`topology.${extension}`);
  if (!chosen) return;
  try {
    const png = format === 'png' ? await drawPng(view) : undefined;
    unwrap(await api.call('topology.save', { ...view, file: chosen.ticket, format, png }));
    showToast({ tone: 'ok', title: `Saved ${chosen.name}` });
  } catch (error) {
    showProblem(toProblem(error));
  }
}

export function ExportPicture({ view }: { view: TopologyView }) {
  const [at, setAt] = useState<{ x: number; y: number }>();
  return (
    <>
      <Button
        icon={Download}
        aria-label="Export"
        title="Export"
        onClick={({ currentTarget }) => {
          const { left, bottom } = currentTarget.getBoundingClientRect();
          setAt({ x: left, y: bottom });
        }}
      />
      {at && (
        <Menu
          label="Export as"
          at={at}
          groups={[FORMATS.map((each) => ({ ...each, run: () => void save(view, each) }))]}
          onClose={() => setAt(undefined)}
        />
      )}
    </>
  );
}
