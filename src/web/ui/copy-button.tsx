import { Check, Copy, type LucideIcon } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button } from './controls.tsx';

const CONFIRM_MS = 1500;

export function CopyButton({
  label,
  text,
  icon = Copy,
}: {
  label: string;
  text: string;
  icon?: LucideIcon;
}): ReactNode {
  const [copied, setCopied] = useState(false);
  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(text);
    setCopied(true);
    setTimeout(() => setCopied(false), CONFIRM_MS);
  }
  return <Button label={copied ? 'Copied' : label} icon={copied ? Check : icon} iconOnly onPress={copy} />;
}
