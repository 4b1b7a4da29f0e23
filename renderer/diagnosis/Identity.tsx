import type { Diagnosis } from '../../shared/contract/diagnosis.ts';
import { formatDuration } from '../../shared/format.ts';
import { formatShare } from '../../shared/wording/producer.ts';
import { ContactProperties } from '../apps/labels.tsx';
import { PrincipalLink } from '../catalog/links.tsx';
import { AppOf, OwnerOf } from '../producers/columns.tsx';
import { CopyButton } from '../ui/Button.tsx';
import { Properties, Property, Section } from '../ui/layout.tsx';
import { Link } from '../ui/Link.tsx';
import { SidePanel } from '../ui/SidePanel.tsx';
import { Age, Figure, None, Unknown } from '../ui/values.tsx';

export function Identity({ diagnosis: { writer, contact } }: { diagnosis: Diagnosis }) {
  const { cluster, app, owner, environment, clientId, principal, transactionalId, producerId } = writer;
  return (
    <SidePanel className="side-panel identity" kind="producer" label="Who it is">
      <Section title="Who it is">
        <Properties>
          <Property label="Application">
            <AppOf producer={writer} />
          </Property>
          <Property label="Environment">{environment ?? (app === null ? <Unknown /> : <None />)}</Property>
          <Property label="Owner">
            <OwnerOf producer={writer} />
          </Property>
          {owner !== null && <ContactProperties cluster={cluster} name={owner} contact={contact} />}
        </Properties>
        {app === null && (
          <Link to={{ page: 'apps', tab: 'inbox' }} className="link text-link">
            Name its application in the inbox
          </Link>
        )}
      </Section>
      <Section title="How Kafka knows it">
        <Properties>
          <Property label="Client id">
            {clientId === null ? (
              <Unknown />
            ) : (
              <>
                {clientId}
                <CopyButton text={clientId} label="Copy the client id" />
              </>
            )}
          </Property>
          <Property label="Principal">
            {principal === null ? <Unknown /> : <PrincipalLink cluster={cluster} name={principal} />}
          </Property>
          <Property label="Producer id">{producerId ?? 'none: all such writers count as one'}</Property>
          {writer.transactional && <Property label="Transactions">{transactionalId ?? <Unknown />}</Property>}
          <Property label="Codec">{writer.codecs.join(', ') || <Unknown />}</Property>
          <Property label="Share">
            <Figure value={writer.share} format={(share) => `${formatShare(share)} of the topic’s bytes`} />
          </Property>
          <Property label="Delay">
            {writer.delayMs === null ? (
              <Unknown why="It needs LogAppendTime on the topic" />
            ) : (
              formatDuration(writer.delayMs)
            )}
          </Property>
          <Property label="Last write">
            {writer.lastWrite ? <Age time={writer.lastWrite} /> : <Unknown />}
          </Property>
        </Properties>
      </Section>
    </SidePanel>
  );
}
