declare module '*.wat' {
  const assembled: Uint8Array<ArrayBuffer>;
  export default assembled;
}
