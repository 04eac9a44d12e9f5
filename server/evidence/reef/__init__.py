"""The experiments behind docs/reef.md: `terrarium reef` runs them."""
