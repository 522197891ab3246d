import './thread.css';
import { ArrowDown } from 'lucide-react';
import { useEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import { Virtualizer } from 'virtua';
import { useStore } from 'zustand';
import type { TaskStatus } from '../../domain/task-status.ts';
import { joinTranscripts, rowsOf } from '../../domain/transcript.ts';
import { openThread, type Thread } from '../data/thread.ts';
import { useReading, type Reading } from '../data/use-call.ts';
import { Button } from '../ui/controls.tsx';
import { Pending } from '../ui/feedback.tsx';
import { attempt } from '../ui/toasts.ts';
import { ThreadContext, type ThreadActions } from './context.ts';
import { linesOf } from './lines.ts';
import { ThreadLine } from './thread-line.tsx';
import { useFollowing } from './use-following.ts';

const READ_OLDER_WITHIN_PX = 600;

export function useThread(taskId: string): Reading<Thread> {
  return useReading(taskId, (signal) => openThread(taskId, signal), { keepsItselfFresh: true });
}

interface ThreadProps {
  taskId: string;
  status: TaskStatus;
  /** Without it, checkpoints offer nothing. */
  onCheckpoint?: ThreadActions['onCheckpoint'];
}

export function LiveThread({ reading, ...props }: ThreadProps & { reading: Reading<Thread> }): ReactNode {
  return reading.data ? <Lines thread={reading.data} {...props} /> : <Pending what="the thread" {...reading} />;
}

function Lines({ thread, taskId, status, onCheckpoint }: ThreadProps & { thread: Thread }): ReactNode {
  const segments = useStore(thread.segments);
  const [toggled, setToggled] = useState<ReadonlyMap<string, boolean>>(new Map());
  const lines = useMemo(
    () => linesOf(rowsOf(joinTranscripts(segments.map(({ items }) => items)), status), toggled),
    [segments, status, toggled],
  );
  const scroller = useRef<HTMLDivElement>(null);
  const { following, setFollowing, keepUp } = useFollowing(scroller);
  useEffect(() => thread.setFollowing(following), [thread, following]);

  const [drawn, setDrawn] = useState({ lines, segments, prepended: false });
  if (drawn.lines !== lines) {
    setDrawn({ lines, segments, prepended: segments.findIndex((segment) => segment === drawn.segments[0]) > 0 });
  }

  function readOlderIfNear(): void {
    const element = scroller.current;
    if (!element || element.scrollTop > READ_OLDER_WITHIN_PX) return;
    if (!following || element.scrollHeight <= element.clientHeight) void attempt(thread.readOlder());
  }

  const actions = useMemo<ThreadActions>(
    () => ({
      taskId,
      onCheckpoint,
      toggle(key, open) {
        if (open) setFollowing(false);
        setToggled((before) => new Map(before).set(key, open));
      },
    }),
    [taskId, onCheckpoint, setFollowing],
  );

  return (
    <div className="thread">
      <div ref={scroller} className="scroller" role="log" aria-label="Thread" aria-live="off">
        <ThreadContext value={actions}>
          <Virtualizer
            data={lines}
            shift={drawn.prepended}
            onScroll={readOlderIfNear}
            onResize={() => {
              const element = scroller.current;
              // Unfolding a line stops the following, which is needless while everything is in view.
              if (element && element.scrollHeight <= element.clientHeight) setFollowing(true);
              keepUp();
              readOlderIfNear();
            }}
          >
            {(line) => <ThreadLine key={line.item.key} {...line} />}
          </Virtualizer>
        </ThreadContext>
      </div>
      {!following && (
        <div className="thread-latest">
          <Button label="Latest" icon={ArrowDown} onPress={() => setFollowing(true)} />
        </div>
      )}
    </div>
  );
}
