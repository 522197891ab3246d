import { Component, type ReactNode } from 'react';
import { Pending } from './feedback.tsx';

interface BoundaryProps {
  what: string;
  /** A new one, such as another address, gives the content another try. */
  attempt: string;
  children: ReactNode;
}

/** Keeps a fault in drawing one part from blanking the whole page. */
export class Boundary extends Component<BoundaryProps, { error?: unknown; attempt?: string }> {
  override state: { error?: unknown; attempt?: string } = {};

  static getDerivedStateFromError(error: unknown): { error: unknown } {
    return { error };
  }

  static getDerivedStateFromProps({ attempt }: BoundaryProps, state: { attempt?: string }): object | null {
    return attempt === state.attempt ? null : { attempt, error: undefined };
  }

  override render(): ReactNode {
    const { what, children } = this.props;
    const { error } = this.state;
    return error ? <Pending what={what} error={error} reload={() => this.setState({ error: undefined })} /> : children;
  }
}
