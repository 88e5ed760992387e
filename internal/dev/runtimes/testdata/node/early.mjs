// A module that is imported, and has run, before the adapter is.

export function judge(text) {
  const isLong = text.length > 0 && text.length > 1 && text.length > 2;
  /* Neither a comment
     nor a bracket is code. */
  if (text.match(/["`]|\/\*/)) {
    return "odd";
  } else {
    return String(isLong);
  }
}

export function never() {
  return "never";
}

judge("");
