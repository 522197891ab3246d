import { X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Image } from '../../domain/event.ts';
import { formatBytes } from '../ui/format.ts';
import { attempt } from '../ui/toasts.ts';

export const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'] as const;
const MAX_IMAGES = 8;
const MAX_IMAGE_BYTES = 5_000_000;

interface Attachment extends Image {
  name: string;
  url: string;
}

interface Attachments {
  all: readonly Attachment[];
  add: (files: Iterable<File>) => void;
  remove: (gone: readonly Attachment[]) => void;
}

async function readImage(file: File): Promise<Attachment> {
  const mediaType = IMAGE_TYPES.find((type) => type === file.type);
  if (!mediaType) throw new Error(`${file.name} is not a PNG, JPEG, GIF or WebP image`);
  if (file.size > MAX_IMAGE_BYTES) throw new Error(`${file.name} is larger than ${formatBytes(MAX_IMAGE_BYTES)}`);
  const data = btoa(Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(''));
  return { name: file.name, mediaType, data, url: `data:${mediaType};base64,${data}` };
}

export function useAttachments(): Attachments {
  const [all, setAll] = useState<readonly Attachment[]>([]);
  async function add(files: File[]): Promise<void> {
    if (all.length + files.length > MAX_IMAGES) throw new Error(`A message takes at most ${MAX_IMAGES} images`);
    const added = await Promise.all(files.map(readImage));
    setAll((before) =>
      [...before, ...added].filter(({ url }, at, list) => list.findIndex((other) => other.url === url) === at),
    );
  }
  return {
    all,
    add: (files) => void attempt(add([...files])),
    remove: (gone) => setAll((before) => before.filter((attachment) => !gone.includes(attachment))),
  };
}

export function Thumbnails({ all, remove }: Attachments): ReactNode {
  if (all.length === 0) return null;
  return (
    <ul className="thumbnails">
      {all.map((attachment) => (
        <li key={attachment.url}>
          <img src={attachment.url} alt={attachment.name} />
          <button type="button" aria-label={`Remove ${attachment.name}`} onClick={() => remove([attachment])}>
            <X />
          </button>
        </li>
      ))}
    </ul>
  );
}
