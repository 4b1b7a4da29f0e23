import { setUpServers } from '../e2e/support/global-setup.ts';

export default () => setUpServers(['postgres', 'connect']);
