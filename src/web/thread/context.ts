import { createContext, use } from 'react';

export interface ThreadActions {
  taskId: string;
  toggle: (key: string, open: boolean) => void;
  onCheckpoint: ((turn: number) => void) | undefined;
}

export const ThreadContext = createContext<ThreadActions | null>(null);

export function useThreadActions(): ThreadActions {
  const actions = use(ThreadContext);
  if (actions === null) throw new Error('A line was drawn outside its thread');
  return actions;
}
