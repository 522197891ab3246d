import './ui/tokens.css';
import './ui/base.css';
import { createRoot } from 'react-dom/client';
import { redeemLink } from './data/api.ts';
import { connect } from './data/connect.ts';
import { App, preload } from './shell/app.tsx';
import { applyTheme } from './shell/theme.tsx';

applyTheme();
await redeemLink();
preload();
connect();

const root = document.getElementById('root');
if (root) createRoot(root).render(<App />);
