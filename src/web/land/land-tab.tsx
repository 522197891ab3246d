import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { TabLink } from '../ui/tab-link.tsx';
import { useRadar } from './radar.ts';

/** The top bar is on every page, so the radar runs from here. */
export function LandTabs(): ReactNode {
  const [path] = useLocation();
  useRadar();
  return (
    <>
      <TabLink href="/land" shortcut="l" current={path === '/land'}>
        Land
      </TabLink>
      <TabLink href="/git" shortcut="g" current={path === '/git'}>
        Git
      </TabLink>
    </>
  );
}
