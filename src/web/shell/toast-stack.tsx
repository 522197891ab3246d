import { CircleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../ui/controls.tsx';
import { dismissToast, useToasts } from '../ui/toasts.ts';

export function ToastStack(): ReactNode {
  const toasts = useToasts();
  const undoable = toasts.findLast(({ undo }) => undo);
  return (
    <section className="toasts stack" aria-label="Notifications" aria-live="polite">
      {toasts.map(({ id, text, failed, undo }) => (
        <div key={id} className="toast line">
          {failed && <CircleAlert className="toned" data-tone="bad" />}
          <span className="grow">{text}</span>
          {undo && (
            <Button
              label="Undo"
              shortcut={id === undoable?.id ? 'Alt+Z' : undefined}
              onPress={() => undo().then(() => dismissToast(id))}
            />
          )}
          <Button label="Dismiss" icon={X} iconOnly onPress={() => dismissToast(id)} />
        </div>
      ))}
    </section>
  );
}
