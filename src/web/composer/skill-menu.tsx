/* oxlint-disable jsx-a11y/prefer-tag-over-role -- a native list cannot complete inside a text area */
import { useId, useState, type ComponentProps, type KeyboardEvent, type ReactNode } from 'react';
import { useCall } from '../data/use-call.ts';

const MAX_MATCHES = 8;
const SLASH_WORD = /^\/([\w.:-]*)$/;

interface SkillMenu {
  menu: ReactNode;
  /** For the text box. */
  aria: ComponentProps<'textarea'>;
  /** Returns whether the menu took the key. */
  handleKey: (event: KeyboardEvent) => boolean;
}

/** Completes a skill's name while the text is a slash and the start of one. */
export function useSkillMenu(project: string | undefined, text: string, write: (text: string) => void): SkillMenu {
  const id = useId();
  const [cursor, setCursor] = useState({ text, index: 0, dismissed: false });
  const { index, dismissed } = cursor.text === text ? cursor : { index: 0, dismissed: false };
  const typed = dismissed ? undefined : SLASH_WORD.exec(text)?.[1]?.toLowerCase();
  const skills = useCall('skills.list', typed === undefined ? null : { project }).data?.items;
  if (typed === undefined || skills === undefined) return { menu: null, aria: {}, handleKey: () => false };

  const position = ({ name }: { name: string }): number => name.toLowerCase().indexOf(typed);
  const matches = skills
    .filter((skill) => position(skill) >= 0)
    .toSorted((a, b) => position(a) - position(b))
    .slice(0, MAX_MATCHES);
  const chosen = matches[index];

  function handleKey({ key }: KeyboardEvent): boolean {
    const step = { ArrowDown: 1, ArrowUp: matches.length - 1 }[key];
    if (key === 'Escape') setCursor({ text, index, dismissed: true });
    else if (chosen && step !== undefined) setCursor({ text, index: (index + step) % matches.length, dismissed });
    else if (chosen && (key === 'Enter' || key === 'Tab')) write(`/${chosen.name} `);
    else return false;
    return true;
  }

  const menu = (
    <div id={id} className="skill-menu" role="listbox" aria-label="Skills">
      {matches.map(({ name, description }, at) => (
        <button
          key={name}
          id={`${id}-${at}`}
          type="button"
          role="option"
          className="line"
          tabIndex={-1}
          aria-selected={at === index}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => write(`/${name} `)}
        >
          <span>/{name}</span>
          <span className="faint clip">{description}</span>
        </button>
      ))}
      {!chosen && (
        <p className="faint">{skills.length > 0 ? 'No skill matches' : 'No skills yet. Add one in .skein/skills.'}</p>
      )}
    </div>
  );
  return { menu, handleKey, aria: { 'aria-controls': id, 'aria-activedescendant': chosen && `${id}-${index}` } };
}
