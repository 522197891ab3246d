import './land.css';
import { Folder, FolderGit2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSearchParams } from 'wouter';
import { useCall } from '../data/use-call.ts';
import { Picker } from '../ui/controls.tsx';
import { Blank, Pending } from '../ui/feedback.tsx';

/** A page about one repository: the one in the address, or else the latest. */
export function ProjectPage({
  title,
  View,
}: {
  title: string;
  View: (props: { project: string }) => ReactNode;
}): ReactNode {
  const [query, setQuery] = useSearchParams();
  const reading = useCall('projects.list', {});
  const projects = reading.data?.items.filter(({ git, missing }) => git && !missing);
  if (!projects) return <Pending what="projects" {...reading} />;
  const project = projects.find(({ id }) => id === query.get('project')) ?? projects[0];
  if (!project) {
    return (
      <Blank icon={FolderGit2} title="No repository">
        Run <code>skein</code> in a git repository to add it.
      </Blank>
    );
  }
  const choices = projects.map(({ id, name }) => ({ value: id, label: name }));
  return (
    <div className="project-page scroller">
      <header className="line">
        <h1 className="grow">{title}</h1>
        {choices.length > 1 && (
          <Picker
            label="Project"
            icon={Folder}
            value={project.id}
            choices={choices}
            onPick={(id) => setQuery({ project: id })}
          />
        )}
      </header>
      <View key={project.id} project={project.id} />
    </div>
  );
}
