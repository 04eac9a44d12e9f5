"""The experiments behind docs/reef.md: `terrarium experiments` runs them."""
