// Which columns make each column of a view. pg_depend tells only that a view uses a column somewhere, so this reads
// the query as the server parsed it. That format is not public: whatever is not recognised gives null, never a guess.

type Value = string | TreeNode | Value[];
type TreeNode = { type: string; fields: Map<string, Value> };

/** A column by its relation's oid and its number. Number 0 is the whole row. */
export type Origin = [relation: number, column: number];

/** Oids below this are built in. Any other function may read tables that nothing here names. */
const FIRST_USER_OID = 16_384;
const [RELATION, SUBQUERY, JOIN, CTE] = [0, 1, 2, 6];
const EXISTS = 0;
/** `table_to_xml` and its kin, and `ts_stat`, are built in and run a query that is only text here. */
const runsQuery = (oid: number) => (oid >= 2923 && oid <= 2938) || oid === 3689 || oid === 3690;
const COUNTS = [2147, 2803];

function parseTree(text: string): Value {
  const tokens = text.match(/[(){}]|(?:\\[^]|[^ \t\n(){}\\])+/g) ?? [];
  let at = 0;
  const next = () => {
    const token = tokens[at++];
    if (token === undefined) throw new SyntaxError('The tree ends early.');
    return token;
  };
  function value(): Value {
    const token = next();
    if (token === '(') {
      const list: Value[] = [];
      while (tokens[at] !== ')') list.push(value());
      at++;
      return list;
    }
    if (token !== '{') return token;
    const node: TreeNode = { type: next(), fields: new Map() };
    while (tokens[at] !== '}') {
      const key = value();
      // A constant's bytes follow its length, and are passed over.
      if (typeof key === 'string' && key.startsWith(':')) node.fields.set(key.slice(1), value());
    }
    at++;
    return node;
  }
  return value();
}

const isNode = (value: Value | undefined): value is TreeNode => typeof value === 'object' && 'type' in value;
const numberOf = (node: TreeNode, key: string) => Number(node.fields.get(key));
function listOf(node: TreeNode, key: string): Value[] {
  const value = node.fields.get(key);
  return Array.isArray(value) ? value : [];
}
function expectNode(value: Value | undefined): TreeNode {
  if (!isNode(value)) throw new SyntaxError('A node is missing.');
  return value;
}
const isJunk = (entry: Value) => isNode(entry) && entry.fields.get('resjunk') === 'true';
const outputsOf = (query: TreeNode) =>
  listOf(query, 'targetList')
    .filter(isNode)
    .filter((entry) => !isJunk(entry));

class Tracer {
  readonly origins: Origin[] = [];
  callsOwnFunction = false;
  /** Ends the loop of a recursive query. */
  readonly #seen = new Set<TreeNode>();

  /** `outer` holds the enclosing queries, the nearest first. */
  output(query: TreeNode, column: number, outer: TreeNode[]): void {
    const scopes = [query, ...outer];
    for (const entry of outputsOf(query)) {
      const number = numberOf(entry, 'resno');
      if ((column !== 0 && number !== column) || this.#seen.has(entry)) continue;
      this.#seen.add(entry);
      if (!isNode(query.fields.get('setOperations'))) this.#expression(entry.fields.get('expr'), scopes);
      // The targets of a UNION name only its first branch.
      else
        for (const branch of listOf(query, 'rtable').filter(isNode))
          if (numberOf(branch, 'rtekind') === SUBQUERY) this.#range(branch, number, scopes);
    }
  }

  #expression(value: Value | undefined, scopes: TreeNode[]): void {
    if (Array.isArray(value)) return value.forEach((each) => this.#expression(each, scopes));
    if (!isNode(value)) return;
    if (value.type === 'QUERY') return this.output(value, 0, scopes);
    if (value.type === 'SUBLINK' && numberOf(value, 'subLinkType') === EXISTS) return;
    const called = numberOf(value, 'funcid');
    if (called >= FIRST_USER_OID || runsQuery(called)) this.callsOwnFunction = true;
    // What is only counted, or only filters or sorts an aggregate, passes no value.
    if (value.type === 'AGGREF' || value.type === 'WINDOWFUNC') {
      if (COUNTS.includes(numberOf(value, 'aggfnoid') || numberOf(value, 'winfnoid'))) return;
      const given = listOf(value, 'args').filter((each) => !isJunk(each));
      return this.#expression([...listOf(value, 'aggdirectargs'), ...given], scopes);
    }
    if (value.type !== 'VAR') return this.#expression([...value.fields.values()], scopes);
    const around = scopes.slice(numberOf(value, 'varlevelsup'));
    const range = listOf(expectNode(around[0]), 'rtable')[numberOf(value, 'varno') - 1];
    this.#range(expectNode(range), numberOf(value, 'varattno'), around);
  }

  #range(range: TreeNode, column: number, scopes: TreeNode[]): void {
    const kind = numberOf(range, 'rtekind');
    const pick = (key: string) => (column === 0 ? listOf(range, key) : listOf(range, key)[column - 1]);
    if (kind === RELATION) this.origins.push([numberOf(range, 'relid'), column]);
    else if (kind === SUBQUERY) this.output(expectNode(range.fields.get('subquery')), column, scopes);
    else if (kind === JOIN) this.#expression(pick('joinaliasvars'), scopes);
    else if (kind === CTE) {
      const around = scopes.slice(numberOf(range, 'ctelevelsup'));
      const named = listOf(expectNode(around[0]), 'cteList')
        .filter(isNode)
        .find((each) => each.fields.get('ctename') === range.fields.get('ctename'));
      this.output(expectNode(named?.fields.get('ctequery')), column, around);
    } else if (range.fields.has('groupexprs')) this.#expression(pick('groupexprs'), scopes);
    else {
      const made = ['functions', 'tablefunc', 'values_lists'].flatMap((key) => range.fields.get(key) ?? []);
      if (made.length === 0) throw new SyntaxError('A kind of range is not known.');
      this.#expression(made, scopes);
    }
  }
}

/** The origins of each column, by its number. Null if the tree is not understood. */
export function traceView(
  tree: string,
): { columns: Map<number, Origin[]>; callsOwnFunction: boolean } | null {
  try {
    const query = expectNode([parseTree(tree)].flat()[0]);
    const traced = outputsOf(query).map((entry) => {
      const [number, tracer] = [numberOf(entry, 'resno'), new Tracer()];
      tracer.output(query, number, []);
      return { number, tracer };
    });
    if (traced.length === 0 || traced.some(({ tracer }) => tracer.origins.flat().some(Number.isNaN)))
      return null;
    return {
      columns: new Map(traced.map(({ number, tracer }) => [number, tracer.origins])),
      callsOwnFunction: traced.some(({ tracer }) => tracer.callsOwnFunction),
    };
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof RangeError) return null;
    throw error;
  }
}
