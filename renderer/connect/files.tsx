import { useRef, useState, type ComponentProps, type DragEvent } from 'react';
import { Button } from '../ui/Button.tsx';

/** Attributes that make an element take a dropped file, and mark it while one is held over it. */
export function useFileDrop(onFile: (file: File) => void) {
  const [isOver, setOver] = useState(false);
  return {
    'data-dropping': isOver || undefined,
    onDragOver(event: DragEvent) {
      if (!event.dataTransfer.types.includes('Files')) return;
      // A target inside this one has claimed the file.
      setOver(!event.defaultPrevented);
      event.preventDefault();
    },
    onDragLeave(event: DragEvent) {
      if (!event.currentTarget.contains(event.relatedTarget as Node | null)) setOver(false);
    },
    onDrop(event: DragEvent) {
      setOver(false);
      const [file] = event.dataTransfer.files;
      if (!file || event.defaultPrevented) return;
      event.preventDefault();
      onFile(file);
    },
  };
}

export function FileButton({
  onFile,
  ...props
}: ComponentProps<typeof Button> & { onFile: (file: File) => void }) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button {...props} onClick={() => input.current?.click()} />
      <input
        ref={input}
        type="file"
        hidden
        onChange={({ target }) => {
          const file = target.files?.[0];
          if (file) onFile(file);
          // So that choosing the same file again, once mended, is a change too.
          target.value = '';
        }}
      />
    </>
  );
}
