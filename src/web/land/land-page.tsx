import { useEffect, type ReactNode } from 'react';
import { CANCELLED } from '../../domain/landing-rules.ts';
import type { Landing } from '../../domain/landing.ts';
import { api } from '../data/api.ts';
import { useTaskStore } from '../data/task-store.ts';
import { useCall, useReading, type Reading } from '../data/use-call.ts';
import { Pending } from '../ui/feedback.tsx';
import { Candidates } from './candidates.tsx';
import { LandingCard } from './landing-card.tsx';
import { LandingHistory } from './landing-history.tsx';
import { ProjectPage } from './project-page.tsx';

const PAUSE_MS = 100;

export function LandPage(): ReactNode {
  return <ProjectPage title="Land" View={Land} />;
}

function Land({ project }: { project: string }): ReactNode {
  // A landing from a terminal shows in its tasks and its trials.
  const news = useTaskStore(({ tasks }) =>
    [...tasks.values()].flatMap(({ id, shelf, landed }) => (shelf === 'trial' ? id : (landed?.landing ?? []))).join(),
  );
  const landings = useCall('landings.list', { project }, news);
  const [latest] = landings.data?.items ?? [];
  const followed = useFollowed(latest, landings.reload);
  if (!landings.data) return <Pending what="landings" {...landings} />;

  const isOver = !followed || ['landed', 'undone'].includes(followed.state) || followed.reason === CANCELLED;
  return (
    <>
      {!isOver && <LandingCard landing={followed} onChange={landings.reload} />}
      {(isOver || followed.state !== 'testing') && (
        <Candidates project={project} tested={isOver ? undefined : followed} onStart={landings.reload} />
      )}
      <LandingHistory landings={landings.data.items} onChange={landings.reload} />
    </>
  );
}

/** The landing as it is now. While it is tested, each answer of the engine waits for the next change. */
function useFollowed(listed: Landing | undefined, onEnd: () => void): Landing | undefined {
  const isTesting = listed?.state === 'testing';
  const reading: Reading<Landing | undefined> = useReading(
    isTesting ? listed.id : null,
    async (signal): Promise<Landing | undefined> => {
      await new Promise((resume) => setTimeout(resume, PAUSE_MS));
      return listed && api.call('landings.get', { landing: listed.id, since: reading.data?.version }, signal);
    },
  );
  const { data, reload } = reading;
  useEffect(() => {
    if (data) (data.state === 'testing' ? reload : onEnd)();
    // oxlint-disable-next-line react/exhaustive-deps -- once for each answer
  }, [data]);
  return data && listed && data.version > listed.version ? data : listed;
}
