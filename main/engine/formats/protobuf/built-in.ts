// Imports that serializers take for granted, so that a registry lists no reference for them.

const googleType = (body: string, ...imports: string[]) =>
  `syntax = "proto3"; package google.type; ${imports.map((name) => `import "${name}.proto";`).join(' ')} ${body}`;

/** An enum whose values count from 0. */
const counted = (name: string, values: string) =>
  `enum ${name} { ${values
    .split(' ')
    .map((value, number) => `${value} = ${number};`)
    .join(' ')} }`;

const GOOGLE_TYPES = {
  calendar_period: googleType(
    counted('CalendarPeriod', 'CALENDAR_PERIOD_UNSPECIFIED DAY WEEK FORTNIGHT MONTH QUARTER HALF YEAR'),
  ),
  color: googleType(
    'message Color { float red = 1; float green = 2; float blue = 3; google.protobuf.FloatValue alpha = 4; }',
    'google/protobuf/wrappers',
  ),
  date: googleType('message Date { int32 year = 1; int32 month = 2; int32 day = 3; }'),
  datetime: googleType(
    `message DateTime { int32 year = 1; int32 month = 2; int32 day = 3; int32 hours = 4; int32 minutes = 5;
       int32 seconds = 6; int32 nanos = 7;
       oneof time_offset { google.protobuf.Duration utc_offset = 8; TimeZone time_zone = 9; } }
     message TimeZone { string id = 1; string version = 2; }`,
    'google/protobuf/duration',
  ),
  dayofweek: googleType(
    counted('DayOfWeek', 'DAY_OF_WEEK_UNSPECIFIED MONDAY TUESDAY WEDNESDAY THURSDAY FRIDAY SATURDAY SUNDAY'),
  ),
  decimal: googleType('message Decimal { string value = 1; }'),
  expr: googleType(
    'message Expr { string expression = 1; string title = 2; string description = 3; string location = 4; }',
  ),
  fraction: googleType('message Fraction { int64 numerator = 1; int64 denominator = 2; }'),
  interval: googleType(
    'message Interval { google.protobuf.Timestamp start_time = 1; google.protobuf.Timestamp end_time = 2; }',
    'google/protobuf/timestamp',
  ),
  latlng: googleType('message LatLng { double latitude = 1; double longitude = 2; }'),
  localized_text: googleType('message LocalizedText { string text = 1; string language_code = 2; }'),
  money: googleType('message Money { string currency_code = 1; int64 units = 2; int32 nanos = 3; }'),
  month: googleType(
    counted(
      'Month',
      'MONTH_UNSPECIFIED JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER',
    ),
  ),
  phone_number: googleType(
    `message PhoneNumber { message ShortCode { string region_code = 1; string number = 2; }
       oneof kind { string e164_number = 1; ShortCode short_code = 2; } string extension = 3; }`,
  ),
  postal_address: googleType(
    `message PostalAddress { int32 revision = 1; string region_code = 2; string language_code = 3;
       string postal_code = 4; string sorting_code = 5; string administrative_area = 6; string locality = 7;
       string sublocality = 8; repeated string address_lines = 9; repeated string recipients = 10;
       string organization = 11; }`,
  ),
  quaternion: googleType('message Quaternion { double x = 1; double y = 2; double z = 3; double w = 4; }'),
  timeofday: googleType(
    'message TimeOfDay { int32 hours = 1; int32 minutes = 2; int32 seconds = 3; int32 nanos = 4; }',
  ),
};

const googleProtobuf = (body: string) => `syntax = "proto3"; package google.protobuf; ${body}`;

const WRAPPED = {
  Double: 'double',
  Float: 'float',
  Int64: 'int64',
  UInt64: 'uint64',
  Int32: 'int32',
  UInt32: 'uint32',
  Bool: 'bool',
  String: 'string',
  Bytes: 'bytes',
};

/** protobufjs has these too, but with their fields renamed to camel case. */
const GOOGLE_PROTOBUF = {
  any: 'message Any { string type_url = 1; bytes value = 2; }',
  duration: 'message Duration { int64 seconds = 1; int32 nanos = 2; }',
  empty: 'message Empty {}',
  field_mask: 'message FieldMask { repeated string paths = 1; }',
  struct: `message Struct { map<string, Value> fields = 1; }
    message Value { oneof kind { NullValue null_value = 1; double number_value = 2; string string_value = 3;
      bool bool_value = 4; Struct struct_value = 5; ListValue list_value = 6; } }
    enum NullValue { NULL_VALUE = 0; }
    message ListValue { repeated Value values = 1; }`,
  timestamp: 'message Timestamp { int64 seconds = 1; int32 nanos = 2; }',
  wrappers: Object.entries(WRAPPED)
    .map(([name, type]) => `message ${name}Value { ${type} value = 1; }`)
    .join(' '),
};

export const BUILT_IN = new Map<string, string>([
  ...Object.entries(GOOGLE_TYPES).map(([name, text]) => [`google/type/${name}.proto`, text] as const),
  ...Object.entries(GOOGLE_PROTOBUF).map(
    ([name, body]) => [`google/protobuf/${name}.proto`, googleProtobuf(body)] as const,
  ),
  // It declares only options, which decoding does not need.
  ['confluent/meta.proto', 'syntax = "proto3";'],
  [
    'confluent/type/decimal.proto',
    'syntax = "proto3"; package confluent.type; message Decimal { bytes value = 1; uint32 precision = 2; int32 scale = 3; }',
  ],
]);

/** The imports that protobufjs carries as files. */
export const SHIPPED = /^google\/protobuf\/(api|descriptor|source_context|type)\.proto$/;
