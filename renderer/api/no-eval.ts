import { z } from 'zod';

// Zod would probe for eval as the first schema is made, which the page's content security policy refuses.
z.config({ jitless: true });
