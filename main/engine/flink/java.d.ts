declare module '*.java?raw' {
  const source: string;
  export default source;
}
