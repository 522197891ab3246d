import { useState, type ReactNode, type SyntheticEvent } from 'react';
import { hasCode, messageOf } from '../../domain/errors.ts';
import { signIn, useAccess } from '../data/api.ts';
import icon from '../icon.svg';
import { Button } from '../ui/controls.tsx';
import { Callout } from '../ui/feedback.tsx';

export function SignIn(): ReactNode {
  const linkRefused = useAccess((access) => access.linkRefused);
  const [token, setToken] = useState('');
  const [problem, setProblem] = useState<string>();

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    signIn(token.trim()).catch((error: unknown) => {
      setProblem(hasCode(error, 'unauthorized') ? 'That is not this engine’s token.' : messageOf(error));
    });
  }

  return (
    <main className="sign-in stack">
      <img src={icon} alt="" width={32} height={32} />
      <h1>Sign in to Skein</h1>
      {linkRefused && <Callout tone="warn">That link has been used, or has expired.</Callout>}
      <p>Run this in a terminal. It opens the cockpit, signed in.</p>
      <pre>skein open</pre>
      <form className="stack" onSubmit={submit}>
        <label htmlFor="token">
          Or paste what <code>skein token</code> prints
        </label>
        <div className="line">
          <input
            id="token"
            className="field"
            type="password"
            autoComplete="off"
            required
            value={token}
            onChange={(event) => setToken(event.target.value)}
          />
          <Button label="Sign in" look="primary" />
        </div>
        <p className="toned" data-tone="bad" role="alert">
          {problem}
        </p>
      </form>
    </main>
  );
}
