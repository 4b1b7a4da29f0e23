/** Three streams that join. */
export const Logo = () => (
  <svg className="logo" viewBox="0 0 24 24" aria-hidden>
    <rect width="24" height="24" rx="6" />
    <path d="M5 7c6 0 5 5 11 5h3M5 17c6 0 5-5 11-5M5 12h11" />
  </svg>
);
