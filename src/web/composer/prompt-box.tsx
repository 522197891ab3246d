import './composer.css';
import { ArrowUp, Paperclip } from 'lucide-react';
import { useRef, useState, type KeyboardEvent, type ReactNode, type SyntheticEvent } from 'react';
import type { Image } from '../../domain/event.ts';
import { Button } from '../ui/controls.tsx';
import { attempt } from '../ui/toasts.ts';
import { IMAGE_TYPES, Thumbnails, useAttachments } from './attachments.tsx';
import { useDrafts, writeDraft, type Draft } from './drafts.ts';
import { useSkillMenu } from './skill-menu.tsx';

export interface Prompt extends Draft {
  images: Image[] | undefined;
}

interface PromptBoxProps {
  /** The text box's id, under which its draft is kept. */
  id: string;
  label: string;
  placeholder: string;
  sendLabel: string;
  project: string | undefined;
  onSend: (prompt: Prompt) => Promise<unknown>;
  children?: ReactNode;
}

/** A touch keyboard has no Shift+Enter, so there Enter stays a line break. */
const hasKeyboard = (): boolean => !matchMedia('(pointer: coarse)').matches;

export function PromptBox({ id, label, placeholder, sendLabel, project, onSend, children }: PromptBoxProps): ReactNode {
  const draft = useDrafts(({ drafts }) => drafts[id]);
  const text = draft?.text ?? '';
  const [sending, setSending] = useState(false);
  const attachments = useAttachments();
  const skills = useSkillMenu(project, text, (completed) => writeDraft(id, completed));
  const filePicker = useRef<HTMLInputElement>(null);
  const ready = text.trim() !== '' && !sending;

  async function send(sent: Draft): Promise<void> {
    const images = attachments.all.map(({ mediaType, data }) => ({ mediaType, data }));
    await onSend({ ...sent, images: images.length > 0 ? images : undefined });
    attachments.remove(attachments.all);
    // What was typed in the meantime stays.
    const now = useDrafts.getState().drafts[id]?.text ?? '';
    if (now.startsWith(sent.text)) writeDraft(id, now.slice(sent.text.length));
  }

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    if (!draft || !ready) return;
    setSending(true);
    void attempt(send(draft)).then(() => setSending(false));
  }

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
    if (event.nativeEvent.isComposing) return;
    if (skills.handleKey(event)) event.preventDefault();
    else if (event.key === 'Escape') event.currentTarget.blur();
    else if (event.key === 'Enter' && !event.shiftKey && hasKeyboard()) submit(event);
  }

  function takeFiles(event: SyntheticEvent, { files }: DataTransfer): void {
    if (files.length === 0) return;
    event.preventDefault();
    attachments.add(files);
  }

  return (
    <form className="prompt-box" onSubmit={submit}>
      <Thumbnails {...attachments} />
      <textarea
        {...skills.aria}
        id={id}
        aria-label={label}
        placeholder={placeholder}
        rows={2}
        value={text}
        onChange={(event) => writeDraft(id, event.target.value)}
        onKeyDown={onKeyDown}
        onPaste={(event) => takeFiles(event, event.clipboardData)}
        onDrop={(event) => takeFiles(event, event.dataTransfer)}
      />
      {skills.menu}
      <div className="prompt-options">{children}</div>
      <div className="prompt-actions">
        <input
          ref={filePicker}
          type="file"
          hidden
          multiple
          accept={IMAGE_TYPES.join(',')}
          onChange={({ target }) => {
            attachments.add(target.files ?? []);
            target.value = '';
          }}
        />
        <Button label="Attach images" icon={Paperclip} iconOnly onPress={() => filePicker.current?.click()} />
        <Button label={sendLabel} icon={ArrowUp} iconOnly look="primary" disabled={!ready} />
      </div>
    </form>
  );
}
