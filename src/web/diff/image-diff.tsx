import { useState, type ReactNode } from 'react';
import type { FileDiff } from '../../domain/diff.ts';
import { messageOf } from '../../domain/errors.ts';
import { useReading } from '../data/use-call.ts';
import { formatBytes } from '../ui/format.ts';
import type { DiffSource } from './source.ts';

interface Common {
  type: string;
  source: DiffSource;
}

export function ImageDiff({ file: { path, before, after }, ...common }: Common & { file: FileDiff }): ReactNode {
  const isSame = before?.id === after?.id;
  return (
    <div className="diff-images">
      {before && !isSame && <Picture key={before.id} {...common} path={path} blob={before.id} side="Before" />}
      {after && <Picture key={after.id} {...common} path={path} blob={after.id} side={isSame ? null : 'After'} />}
    </div>
  );
}

type PictureProps = Common & { path: string; blob: string; side: 'Before' | 'After' | null };

/** A `data:` address has no origin, so even an SVG that is opened on its own cannot reach the cockpit's token. */
function Picture({ path, blob, side, type, source }: PictureProps): ReactNode {
  const { data, error } = useReading(blob, () => source.readBlob(blob), { keepsItselfFresh: true });
  const [size, setSize] = useState<string | null>();
  const problem = error ? messageOf(error) : size === null && 'This is no image that the browser can show';
  const bytes = data === undefined ? '' : formatBytes(Math.floor((data.replace(/=+$/, '').length * 3) / 4));
  return (
    <figure data-tone={side === 'Before' ? 'bad' : side === 'After' ? 'good' : 'quiet'}>
      <div className="faint">
        {problem ||
          (data !== undefined && (
            <img
              src={`data:${type};base64,${data}`}
              alt={[path, side?.toLowerCase()].filter(Boolean).join(', ')}
              onLoad={({ currentTarget: image }) => setSize(`${image.naturalWidth} × ${image.naturalHeight}`)}
              onError={() => setSize(null)}
            />
          ))}
      </div>
      <figcaption className="faint figure">
        <span className="toned">{side}</span> {[size, bytes].filter(Boolean).join(' · ')}
      </figcaption>
    </figure>
  );
}
