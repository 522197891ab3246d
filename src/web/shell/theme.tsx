import { Monitor, Moon, Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { Button } from '../ui/controls.tsx';

const THEMES = {
  system: { icon: Monitor, next: 'light' },
  light: { icon: Sun, next: 'dark' },
  dark: { icon: Moon, next: 'system' },
} as const;

interface Appearance {
  theme: keyof typeof THEMES;
}

export const useAppearance = create<Appearance>()(
  persist((): Appearance => ({ theme: 'system' }), { name: 'skein.appearance' }),
);

export function applyTheme(): void {
  const apply = ({ theme }: Appearance): void => document.documentElement.setAttribute('data-theme', theme);
  apply(useAppearance.getState());
  useAppearance.subscribe(apply);
}

export function ThemeSwitch(): ReactNode {
  const { theme } = useAppearance();
  const { icon, next } = THEMES[theme];
  const label = `Theme: ${theme}. Switch to ${next}`;
  return <Button label={label} icon={icon} iconOnly onPress={() => useAppearance.setState({ theme: next })} />;
}
