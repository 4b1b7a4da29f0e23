export const isProduction = (environment: string): boolean => /^(prod|prd|live)/i.test(environment);
