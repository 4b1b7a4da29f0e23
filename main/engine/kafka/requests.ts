import { api as metadataV12 } from '@kafka-codecs/apis/metadata/metadata-v12.js';
import { api as metadataV10 } from '@kafka-codecs/apis/metadata/metadata-v10.js';
import { api as metadataV9 } from '@kafka-codecs/apis/metadata/metadata-v9.js';
import { api as metadataV7 } from '@kafka-codecs/apis/metadata/metadata-v7.js';
import { api as metadataV5 } from '@kafka-codecs/apis/metadata/metadata-v5.js';
import { api as findCoordinatorV4 } from '@kafka-codecs/apis/metadata/find-coordinator-v4.js';
import { api as findCoordinatorV2 } from '@kafka-codecs/apis/metadata/find-coordinator-v2.js';
import { api as findCoordinatorV1 } from '@kafka-codecs/apis/metadata/find-coordinator-v1.js';
import { api as listOffsetsV7 } from '@kafka-codecs/apis/consumer/list-offsets-v7.js';
import { api as listOffsetsV5 } from '@kafka-codecs/apis/consumer/list-offsets-v5.js';
import { api as listOffsetsV2 } from '@kafka-codecs/apis/consumer/list-offsets-v2.js';
import { api as offsetFetchV8 } from '@kafka-codecs/apis/consumer/offset-fetch-v8.js';
import { api as offsetFetchV5 } from '@kafka-codecs/apis/consumer/offset-fetch-v5.js';
import { api as offsetFetchV3 } from '@kafka-codecs/apis/consumer/offset-fetch-v3.js';
import { api as listGroupsV5 } from '@kafka-codecs/apis/admin/list-groups-v5.js';
import { api as listGroupsV4 } from '@kafka-codecs/apis/admin/list-groups-v4.js';
import { api as listGroupsV2 } from '@kafka-codecs/apis/admin/list-groups-v2.js';
import { api as listGroupsV1 } from '@kafka-codecs/apis/admin/list-groups-v1.js';
import { api as describeGroupsV5 } from '@kafka-codecs/apis/admin/describe-groups-v5.js';
import { api as describeGroupsV4 } from '@kafka-codecs/apis/admin/describe-groups-v4.js';
import { api as describeGroupsV2 } from '@kafka-codecs/apis/admin/describe-groups-v2.js';
import { api as describeGroupsV1 } from '@kafka-codecs/apis/admin/describe-groups-v1.js';
import { api as consumerGroupDescribeV0 } from '@kafka-codecs/apis/admin/consumer-group-describe-v0.js';
import { api as describeConfigsV4 } from '@kafka-codecs/apis/admin/describe-configs-v4.js';
import { api as describeConfigsV2 } from '@kafka-codecs/apis/admin/describe-configs-v2.js';
import { api as describeConfigsV1 } from '@kafka-codecs/apis/admin/describe-configs-v1.js';
import { api as describeLogDirsV4 } from '@kafka-codecs/apis/admin/describe-log-dirs-v4.js';
import { api as describeLogDirsV2 } from '@kafka-codecs/apis/admin/describe-log-dirs-v2.js';
import { api as describeLogDirsV1 } from '@kafka-codecs/apis/admin/describe-log-dirs-v1.js';
import { api as describeAclsV3 } from '@kafka-codecs/apis/admin/describe-acls-v3.js';
import { api as describeAclsV1 } from '@kafka-codecs/apis/admin/describe-acls-v1.js';
import { api as describeClientQuotasV1 } from '@kafka-codecs/apis/admin/describe-client-quotas-v1.js';
import { api as describeClientQuotasV0 } from '@kafka-codecs/apis/admin/describe-client-quotas-v0.js';
import { api as createTopicsV7 } from '@kafka-codecs/apis/admin/create-topics-v7.js';
import { api as createTopicsV5 } from '@kafka-codecs/apis/admin/create-topics-v5.js';
import { api as createTopicsV3 } from '@kafka-codecs/apis/admin/create-topics-v3.js';
import { api as incrementalAlterConfigsV0 } from '@kafka-codecs/apis/admin/incremental-alter-configs-v0.js';
import { api as incrementalAlterConfigsV1 } from '@kafka-codecs/apis/admin/incremental-alter-configs-v1.js';
import { api as initProducerIdV1 } from '@kafka-codecs/apis/producer/init-producer-id-v1.js';
import { api as initProducerIdV4 } from '@kafka-codecs/apis/producer/init-producer-id-v4.js';
import { defineRequest } from './bridge.ts';

export const Metadata = defineRequest(
  'Metadata',
  'reads',
  metadataV12,
  metadataV10,
  metadataV9,
  metadataV7,
  metadataV5,
);
export const FindCoordinator = defineRequest(
  'FindCoordinator',
  'reads',
  findCoordinatorV4,
  findCoordinatorV2,
  findCoordinatorV1,
);
export const ListOffsets = defineRequest('ListOffsets', 'reads', listOffsetsV7, listOffsetsV5, listOffsetsV2);
export const OffsetFetch = defineRequest('OffsetFetch', 'reads', offsetFetchV8, offsetFetchV5, offsetFetchV3);
export const ListGroups = defineRequest(
  'ListGroups',
  'reads',
  listGroupsV5,
  listGroupsV4,
  listGroupsV2,
  listGroupsV1,
);
export const DescribeGroups = defineRequest(
  'DescribeGroups',
  'reads',
  describeGroupsV5,
  describeGroupsV4,
  describeGroupsV2,
  describeGroupsV1,
);
export const ConsumerGroupDescribe = defineRequest('ConsumerGroupDescribe', 'reads', consumerGroupDescribeV0);
export const DescribeConfigs = defineRequest(
  'DescribeConfigs',
  'reads',
  describeConfigsV4,
  describeConfigsV2,
  describeConfigsV1,
);
export const DescribeLogDirs = defineRequest(
  'DescribeLogDirs',
  'reads',
  describeLogDirsV4,
  describeLogDirsV2,
  describeLogDirsV1,
);
export const DescribeAcls = defineRequest('DescribeAcls', 'reads', describeAclsV3, describeAclsV1);
export const DescribeClientQuotas = defineRequest(
  'DescribeClientQuotas',
  'reads',
  describeClientQuotasV1,
  describeClientQuotasV0,
);
export const CreateTopics = defineRequest(
  'CreateTopics',
  'writes',
  createTopicsV7,
  createTopicsV5,
  createTopicsV3,
);
export const IncrementalAlterConfigs = defineRequest(
  'IncrementalAlterConfigs',
  'writes',
  incrementalAlterConfigsV1,
  incrementalAlterConfigsV0,
);
export const InitProducerId = defineRequest('InitProducerId', 'writes', initProducerIdV4, initProducerIdV1);
