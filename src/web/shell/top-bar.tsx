import { Keyboard, Plus, Unplug } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import { focusComposer } from '../composer/composer.tsx';
import { useConnection } from '../data/connection.ts';
import icon from '../icon.svg';
import { LandTabs } from '../land/land-tab.tsx';
import { useGroups } from '../tasks/use-groups.ts';
import { Badge, Button } from '../ui/controls.tsx';
import { lazy } from '../ui/lazy.tsx';
import { TabLink } from '../ui/tab-link.tsx';
import { ThemeSwitch } from './theme.tsx';

const KeySheet = lazy(() => import('./key-sheet.tsx').then((sheet) => sheet.KeySheet), { inline: true });

function startNewTask(): void {
  navigate('/');
  requestAnimationFrame(focusComposer);
}

export function TopBar(): ReactNode {
  const [path] = useLocation();
  const [showingKeys, showKeys] = useState(false);
  const offline = useConnection((connection) => connection.offline);
  const groups = useGroups();
  const [needing, running] = ['needs-you', 'running'].map((id) => groups.find((group) => group.id === id)?.total);

  useEffect(() => {
    document.title = needing ? `(${needing}) Skein` : 'Skein';
  }, [needing]);

  return (
    <header>
      <div className="top-bar line">
        <Link href="/" className="brand line" aria-label="Skein">
          <img src={icon} alt="" width={20} height={20} />
          <span className="wide-only">Skein</span>
        </Link>
        <nav className="grow" aria-label="Pages">
          <TabLink href="/" shortcut="h" current={path === '/' || path.startsWith('/tasks/')}>
            Tasks{' '}
            {needing ? (
              <Badge tone="warn" hint="Need you">
                {needing}
              </Badge>
            ) : null}
          </TabLink>
          <TabLink href="/watch" shortcut="w" current={path === '/watch'}>
            Watch{' '}
            {running ? (
              <Badge tone="busy" hint="Running">
                {running}
              </Badge>
            ) : null}
          </TabLink>
          <TabLink href="/usage" shortcut="u" current={path === '/usage'}>
            Usage
          </TabLink>
          <LandTabs />
          <TabLink href="/storage" shortcut="s" current={path === '/storage'}>
            Storage
          </TabLink>
        </nav>
        <Button label="New task" icon={Plus} iconOnly shortcut="c" onPress={startNewTask} />
        <span className="wide-only">
          <Button label="Keys" icon={Keyboard} iconOnly shortcut="?" onPress={() => showKeys(true)} />
        </span>
        <ThemeSwitch />
      </div>
      {offline && (
        <output className="offline line">
          <Unplug />
          <span>
            The engine is not answering. Reconnecting… If it has stopped, run <code>skein</code>.
          </span>
        </output>
      )}
      {showingKeys && <KeySheet onClose={() => showKeys(false)} />}
    </header>
  );
}
