/** No topic's name has either of these characters. */
export const isTopicPattern = (text: string): boolean => /[*?]/.test(text);
