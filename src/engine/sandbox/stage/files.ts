import { createHash } from 'node:crypto';
import { closeSync, constants, fstatSync, openSync, readlinkSync, readSync, writeFileSync } from 'node:fs';
import { posix } from 'node:path';
import { look } from '../../../git/plain-file.ts';
import { onDisk, type RawPath } from '../../../git/raw-path.ts';
import { fairShare } from '../../../system/fair-share.ts';
import { blockingParent } from '../../workspace/folders.ts';
import { holdsLogin } from '../registries.ts';

const CHUNK_BYTES = 256 * 1024;

const SECRET = new RegExp(
  [
    String.raw`(?:^|/)\.(?:ssh|aws|azure|gnupg|kube|docker)/`,
    String.raw`(?:^|/)(?:\.env(?:\..*)?|\.envrc|\.dev\.vars|\.netrc|\.pgpass|\.pypirc|\.git-credentials)$`,
    String.raw`(?:^|/)(?:id_(?:rsa|dsa|ecdsa|ed25519)|\.?credentials(?:\.(?:json|toml))?|settings\.local\.json)$`,
    String.raw`\.(?:env|pem|key|p12|pfx|jks|keystore|tfstate|tfvars)$`,
  ].join('|'),
  'i',
);
const EXAMPLE = /\.(?:example|sample|template)$/i;
const REGISTRY_SETTINGS = ['.npmrc', '.yarnrc.yml', 'bunfig.toml'];

/** Installed or generated, whatever the ignore files say. */
export const NOT_SOURCE = /(?:^|\/)(?:\.git|node_modules|__pycache__|\.venv)(?:\/|$)/i;

export function isSecret(root: string, path: RawPath): boolean {
  if (REGISTRY_SETTINGS.includes(posix.basename(path))) return holdsLogin(onDisk(root, path).toString());
  return SECRET.test(path) && !EXAMPLE.test(path);
}

/**
 * Stands for what is at the path: null for nothing, `file` or `program` and a digest, `link` and a target, or `other`.
 * No link is followed. A regular file's bytes also go to the new file `copyTo`.
 */
export async function fingerprint(root: string, path: RawPath, copyTo?: Buffer): Promise<string | null> {
  const source = onDisk(root, path);
  const found = blockingParent(root, path) === undefined ? look(source) : null;
  if (found === null) return null;
  if (found.isSymbolicLink()) return `link ${readlinkSync(source, 'latin1')}`;
  if (!found.isFile()) return 'other';

  const descriptors = [openSync(source, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK)];
  try {
    const [input = -1] = descriptors;
    const { mode, size } = fstatSync(input);
    const output = copyTo && openSync(copyTo, 'wx', mode & 0o777);
    if (output !== undefined) descriptors.push(output);
    const digest = createHash('sha256');
    const chunk = Buffer.allocUnsafe(Math.min(size + 1, CHUNK_BYTES));
    for (let length; (length = readSync(input, chunk)) > 0; await fairShare()) {
      digest.update(chunk.subarray(0, length));
      if (output !== undefined) writeFileSync(output, chunk.subarray(0, length));
    }
    return `${mode & 0o100 ? 'program' : 'file'} ${digest.digest('base64url')}`;
  } finally {
    for (const descriptor of descriptors) closeSync(descriptor);
  }
}

export function isRegular(print: string | null): boolean {
  return print !== null && /^(?:file|program) /.test(print);
}
