import './shell.css';
import { Compass } from 'lucide-react';
import type { ReactNode } from 'react';
import { Route, Switch, useLocation } from 'wouter';
import { Composer } from '../composer/composer.tsx';
import { useAccess } from '../data/api.ts';
import { readAhead } from '../data/thread.ts';
import { TaskList } from '../tasks/task-list.tsx';
import { Boundary } from '../ui/boundary.tsx';
import { Blank } from '../ui/feedback.tsx';
import { lazy } from '../ui/lazy.tsx';
import { SignIn } from './sign-in.tsx';
import { ToastStack } from './toast-stack.tsx';
import { TopBar } from './top-bar.tsx';

const PRELOAD_AFTER_MS = 1000;

const TaskPage = lazy(() => import('../task/task-page.tsx').then((page) => page.TaskPage));
const WatchPage = lazy(() => import('../watch/watch-page.tsx').then((page) => page.WatchPage));
const UsagePage = lazy(() => import('../usage/usage-page.tsx').then((page) => page.UsagePage));
const LandPage = lazy(() => import('../land/land-page.tsx').then((page) => page.LandPage));
const GitPage = lazy(() => import('../checkout/git-page.tsx').then((page) => page.GitPage));
const StoragePage = lazy(() => import('../storage/storage-page.tsx').then((page) => page.StoragePage));

/** At a task's address, its code and its thread are asked for together, before anything is drawn. */
export function preload(): void {
  const taskId = /^\/tasks\/([0-9a-f]{8})/.exec(location.pathname)?.[1];
  if (taskId === undefined) {
    setTimeout(TaskPage.preload, PRELOAD_AFTER_MS);
    return;
  }
  TaskPage.preload();
  readAhead(taskId);
}

export function App(): ReactNode {
  const [path] = useLocation();
  const signedOut = useAccess((access) => access.signedOut);

  if (signedOut) return <SignIn />;
  return (
    <div className="app">
      <TopBar />
      <main>
        <Boundary what="this page" attempt={path}>
          <Switch>
            <Route path="/">
              <h1 className="unseen">Tasks</h1>
              <Composer />
              <TaskList />
            </Route>
            <Route path="/tasks/:id/:tab?">{({ id, tab }) => <TaskPage id={id} tab={tab} />}</Route>
            <Route path="/watch">
              <WatchPage />
            </Route>
            <Route path="/usage">
              <UsagePage />
            </Route>
            <Route path="/land">
              <LandPage />
            </Route>
            <Route path="/git">
              <GitPage />
            </Route>
            <Route path="/storage">
              <StoragePage />
            </Route>
            <Route>
              <Blank icon={Compass} title="No such page">
                Nothing lives at this address.
              </Blank>
            </Route>
          </Switch>
        </Boundary>
      </main>
      <ToastStack />
    </div>
  );
}
