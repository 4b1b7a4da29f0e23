import { ArrowRight, Eye, FileKey2, KeyRound, Laptop } from 'lucide-react';
import { useState } from 'react';
import {
  PLATFORM_NAMES,
  platformOf,
  PLATFORMS,
  type PlatformName,
} from '../../shared/connections/platforms.ts';
import { Button } from '../ui/Button.tsx';
import { Input } from '../ui/inputs.tsx';
import { ProblemNotice } from '../ui/Notice.tsx';
import { ImportButtons } from './ImportButtons.tsx';
import type { Importer } from './use-import.ts';

const PROMISES = [
  {
    icon: Laptop,
    title: 'Nothing to deploy',
    text: 'This computer talks to your brokers. No server, agent or telemetry.',
  },
  {
    icon: Eye,
    title: 'Safe on production',
    text: 'Reading joins no group, commits no offset and creates no topic.',
  },
  {
    icon: KeyRound,
    title: 'Secrets stay put',
    text: 'They live in your files or your keychain, never in Headwater’s data.',
  },
];

const STREAMS = [-150, -96, -46, 0, 46, 96, 150];

/** One spring that branches into streams. */
const Spring = () => (
  <svg className="spring" viewBox="-200 0 400 104" aria-hidden>
    {STREAMS.map((x) => (
      <g key={x} opacity={1 - Math.abs(x) / 210}>
        <path d={`M0 28 C0 72 ${x} 48 ${x} 92`} />
        <circle cx={x} cy={96} r={4} />
      </g>
    ))}
    <circle className="spring-halo" cy={20} r={17} />
    <circle className="spring-source" cy={20} r={8} />
  </svg>
);

interface StartProps {
  isFirst: boolean;
  importer: Importer;
  onAddress: (bootstrap: string, platform: PlatformName | undefined) => void;
}

/** The ways into the form: a config, an address, or a platform's preset. */
export function Start({ isFirst, importer, onAddress }: StartProps) {
  const [address, setAddress] = useState('');
  return (
    <div className="connect-start">
      <div className="connect-start-column">
        <header>
          <Spring />
          <h2>{isFirst ? 'Welcome to Headwater' : 'Add another cluster'}</h2>
          <p>
            {isFirst
              ? 'Connect to Kafka to find any topic, see who reads it and follow its records.'
              : 'Its topics and groups join the same lists and the same search.'}
          </p>
        </header>
        <div className="drop-zone">
          <FileKey2 />
          <strong>
            Drop a <code>client.properties</code> or a kcat config
          </strong>
          <p>Brokers, TLS and the login are read from it.</p>
          <ImportButtons importer={importer} prominent />
        </div>
        {importer.problem && <ProblemNotice problem={importer.problem} />}
        <label className="connect-or" htmlFor="first-address">
          or enter a broker address
        </label>
        <form
          className="row"
          onSubmit={(event) => {
            event.preventDefault();
            onAddress(address.trim(), platformOf(address));
          }}
        >
          <Input
            id="first-address"
            className="mono"
            autoFocus
            placeholder="kafka1.example.com:9092"
            value={address}
            onChange={(event) => setAddress(event.target.value)}
          />
          <Button type="submit">
            Continue
            <ArrowRight />
          </Button>
        </form>
        <div className="connect-platforms" role="group" aria-label="Presets">
          <span aria-hidden>Presets</span>
          {PLATFORM_NAMES.map((name) => (
            <Button key={name} variant="ghost" onClick={() => onAddress(address.trim(), name)}>
              {PLATFORMS[name].label}
            </Button>
          ))}
        </div>
      </div>
      {isFirst && (
        <ul className="connect-promises">
          {PROMISES.map(({ icon: Icon, title, text }) => (
            <li key={title}>
              <strong className="row">
                <Icon />
                {title}
              </strong>
              {text}
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
